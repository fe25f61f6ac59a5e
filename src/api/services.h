#pragma once

#include <atomic>

#include "api/load_cache.h"
#include "api/metrics.h"
#include "auth/authenticator.h"
#include "base/budget.h"
#include "catalog/catalog.h"
#include "http/limits.h"

namespace lifeboat::api {

/// What handlers work with. All of it is thread-safe.
struct Services {
  catalog::Catalog& catalog;
  auth::Authenticator& authenticator;
  LoadCache loads;
  Metrics metrics;
  /// For the JsonWeight of the large bodies being handled: four of the largest.
  Budget large_bodies{4 * http::Limits().body_bytes_max};
  /// Requests that are in a batch or wait for one, which the database sees as one caller at most.
  std::atomic<std::size_t> batched = 0;
};

}  // namespace lifeboat::api
