#pragma once

#include <chrono>
#include <memory>
#include <string>

#include "api/route.h"
#include "catalog/catalog.h"

namespace lifeboat::api {

/// What Prometheus is told. No label holds a name or any other text of a user's. Thread-safe.
class Metrics {
 public:
  /// `routes` must outlive it.
  explicit Metrics(const Routes& routes);
  ~Metrics();

  /// `route` is one of those given, or null for a request that found none.
  void CountRequest(const Route* route, int status, std::chrono::duration<double> took);
  void CountDrop();
  void CountUndrop();

  /// The text format. The figures that come from the database are left out while it is away.
  std::string Scrape(catalog::Catalog& catalog, std::size_t batched_requests) const;

 private:
  struct Families;
  std::unique_ptr<Families> families_;
};

}  // namespace lifeboat::api
