#pragma once

#include <fmt/core.h>

#include "api/router.h"
#include "http/handler.h"

namespace lifeboat::api {

/// A request on its way to an answer.
struct Pending {
  std::shared_ptr<http::Exchange> exchange;
  Match match;
  std::uint64_t number;
  std::chrono::steady_clock::time_point start;

  const http::Request& request() const { return exchange->request(); }
  std::string id() const { return fmt::format("{:016x}", number); }
  std::optional<std::string_view> authorization() const {
    return http::FindHeader(request().headers, "Authorization");
  }
};

}  // namespace lifeboat::api
