#pragma once

#include <string>
#include <vector>

#include "api/responses.h"
#include "iceberg/kind.h"

namespace lifeboat::api {

struct Call;

/// Runs on a worker thread, and may block unless its route is brief.
using Handler = Reply (*)(const Call&);

struct Route {
  std::string_view method;
  /// As the OpenAPI files write it. A `{name}` takes one segment that is not empty.
  std::string pattern;
  Handler handle;
  /// Answers a request that already succeeded under its Idempotency-Key. Without one, the route
  /// ignores that header.
  Handler replay = nullptr;
  iceberg::Kind kind = iceberg::Kind::kTable;
  bool is_public = false;  ///< Needs no credentials, and its caller holds no privilege.
  bool is_load = false;    ///< May be answered from the LoadCache.
  /// May run in a Database::Batch: its handlers wait for nothing but the database, and leave all
  /// other effects to WhenDurable. They read in the transaction that writes, so they lose no race.
  bool is_brief = false;
  bool takes_if_match = false;
};

using Routes = std::vector<Route>;

inline const std::string kCatalog = "/v1/{prefix}";
inline const std::string kManagement = "/management/v1/{prefix}";
inline const std::string kNamespace = "/namespaces/{namespace}";

/// "/tables" or "/views"
std::string CollectionOf(iceberg::Kind kind);
/// "/namespaces/{namespace}/tables/{table}", or the same for a view.
std::string PathOf(iceberg::Kind kind);

/// The routes that `make` gives for tables, then those for views.
Routes ForBothKinds(Routes (*make)(iceberg::Kind));

/// `route`, for a handler that keeps the condition of an If-Match. Any other refuses that header.
Route Conditional(Route route);

Route Brief(Route route);

/// The replay of a route that answers 204.
Reply ReplayNoContent(const Call& call);

}  // namespace lifeboat::api
