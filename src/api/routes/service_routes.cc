#include "api/call.h"
#include "api/routes.h"
#include "catalog/resolve.h"

namespace lifeboat::api {
namespace {

Reply Live(const Call& /*call*/) { return Ok({{"status", "live"}}); }

Reply Ready(const Call& call) {
  if (!call.context.Read(store::Now)) return Fail(kUnavailable, "The database cannot be reached");
  return Ok({{"status", "ready"}});
}

/// For administrators, because the counts tell of deleted tables.
Reply Scrape(const Call& call) {
  TRY(catalog::RequireAdministrator(call.context));
  return http::Response{
      .headers = {{"Content-Type", "text/plain; version=0.0.4; charset=utf-8"}},
      .body = call.services.metrics.Scrape(call.services.catalog, call.services.batched)};
}

}  // namespace

Routes ServiceRoutes() {
  return {
      {.method = "GET", .pattern = "/health/live", .handle = Live, .is_public = true},
      {.method = "GET", .pattern = "/health/ready", .handle = Ready, .is_public = true},
      {"GET", "/metrics", Scrape},
  };
}

}  // namespace lifeboat::api
