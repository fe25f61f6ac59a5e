#include "api/routes.h"

#include <ranges>

#include "api/call.h"
#include "catalog/resolve.h"

namespace lifeboat::api {
namespace {

Reply ListRoutes(const Call& call) {
  TRY(catalog::RequireAdministrator(call.context));
  json::array routes;
  for (const Route& route : AllRoutes()) {
    routes.emplace_back(fmt::format("{} {}", route.method, route.pattern));
  }
  return Ok({{"routes", std::move(routes)}});
}

}  // namespace

const Routes& AllRoutes() {
  static const Routes kRoutes = [] {
    Routes all = {{"GET", "/management/v1/routes", ListRoutes}};
    for (const auto group : {
             TableRoutes,     CommitRoutes,     NamespaceRoutes, FileAccessRoutes,

             BrowseRoutes,    DeletionRoutes,   EventRoutes,     HistoryRoutes,    PolicyRoutes,
             WarehouseRoutes,

             GrantRoutes,     OAuthRoutes,      PrincipalRoutes,

             HoldRoutes,      ProtectionRoutes, PurgeRoutes,     PurgingRoutes,    VerifyRoutes,

             ConsoleRoutes,   ServiceRoutes,
         }) {
      all.append_range(group() | std::views::as_rvalue);
    }
    return all;
  }();
  return kRoutes;
}

}  // namespace lifeboat::api
