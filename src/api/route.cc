#include "api/route.h"

#include "catalog/identifier.h"

namespace lifeboat::api {

std::string CollectionOf(iceberg::Kind kind) { return fmt::format("/{}s", catalog::NounOf(kind)); }

std::string PathOf(iceberg::Kind kind) {
  return fmt::format("{}{}/{{{}}}", kNamespace, CollectionOf(kind), catalog::NounOf(kind));
}

Routes ForBothKinds(Routes (*make)(iceberg::Kind)) {
  Routes routes;
  for (const iceberg::Kind kind : {iceberg::Kind::kTable, iceberg::Kind::kView}) {
    for (Route& route : make(kind)) {
      route.kind = kind;
      routes.push_back(std::move(route));
    }
  }
  return routes;
}

Route Conditional(Route route) {
  route.takes_if_match = true;
  return route;
}

Route Brief(Route route) {
  route.is_brief = true;
  return route;
}

Reply ReplayNoContent(const Call& /*call*/) { return NoContent(); }

}  // namespace lifeboat::api
