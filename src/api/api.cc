#include "api/api.h"

#include <fmt/format.h>

#include "api/errors.h"
#include "api/idempotency.h"
#include "api/routes.h"
#include "api/same_origin.h"
#include "base/json_size.h"
#include "base/log.h"
#include "http/url.h"

namespace lifeboat::api {
namespace {

/// Workers mostly wait, on a sync or on the network; many of them make large groups of commits.
constexpr std::size_t kWorkersMax = 128;
/// Past this many waiting requests, more are refused before any work is done.
constexpr std::size_t kBacklogMax = 4096;

/// RFC 6750 names the error only to a client that sent a token.
std::string ChallengeTo(const Pending& pending) {
  return fmt::format(R"(Bearer realm="lifeboat"{})",
                     pending.authorization() ? R"(, error="invalid_token")" : "");
}

bool OnlyReads(const http::Request& request) {
  return request.method == "GET" || request.method == "HEAD";
}

/// What `step` returns, with an exception turned into an error.
template <class F>
auto Catching(F&& step) -> decltype(step()) {
  try {
    return step();
  } catch (const std::exception& exception) {
    return Fail(kInternal, "Uncaught exception: {}", exception.what());
  }
}

Result<auth::CallerPtr> Identify(Services& services, const Pending& pending) {
  static const auth::CallerPtr kNobody = std::make_shared<const auth::Caller>();
  if (pending.match.route->is_public) return kNobody;
  return services.authenticator.Authenticate(pending.authorization());
}

/// `reply`, or the answer that stands for its error.
http::Response ResponseTo(const Pending& pending, Reply reply) {
  if (reply) return *std::move(reply);
  http::Response response = ErrorResponse(reply.error(), pending.id());
  if (FailedWith(reply, kUnauthenticated)) {
    response.headers.emplace_back("WWW-Authenticate", ChallengeTo(pending));
  }
  return response;
}

/// A client that makes a change on a condition counts on it.
Status RefuseUnkeptCondition(const Route& route, const http::Request& request) {
  if (OnlyReads(request)) return {};
  for (const std::string_view header : {"If-Match", "If-None-Match"}) {
    const bool kept = header == "If-Match" && route.takes_if_match;
    if (!kept && http::FindHeader(request.headers, header)) {
      return Fail(kInvalid, "This route does not take {}. Nothing was done", header);
    }
  }
  return {};
}

Reply RunHandler(Services& services, const Pending& pending, const auth::Caller& caller) {
  const http::Request& request = pending.request();
  const Match& match = pending.match;
  TRY(RefuseUnkeptCondition(*match.route, request));
  constexpr http::Limits kLimits;
  std::optional<Budget::Share> share;
  if (request.body.size() > kLimits.small_body_bytes && !match.route->is_public) {
    TRY(CheckJsonWeight(request.body, kLimits.body_bytes_max, "The request's body"));
    share.emplace(services.large_bodies, JsonWeight(request.body));
  }
  Properties query = TRY(http::ParseQuery(match.query));
  std::string warehouse = TRY(http::PercentDecode(match.Parameter("prefix")));
  Call call{services, request, match, std::move(query),
            catalog::Context{services.catalog, caller, std::move(warehouse)}};
  return HandleOnce(call, pending.id());
}

}  // namespace

Api::Api(catalog::Catalog& catalog, auth::Authenticator& authenticator, const ApiOptions& options)
    : services_{catalog, authenticator, LoadCache(options.cache_bytes), Metrics(AllRoutes())},
      router_(AllRoutes()),
      next_number_(NewVersion()),
      batcher_(kBatchSize, std::bind_front(&Api::WorkOnBatch, this)),
      workers_(kWorkersMax) {}

void Api::Handle(std::shared_ptr<http::Exchange> exchange) {
  const http::Request& request = exchange->request();
  Pending pending{std::move(exchange), router_.Find(request.method, request.target), next_number_++,
                  std::chrono::steady_clock::now()};
  if (!services_.authenticator.enabled()) {
    if (const Status local = RequireLocalOrigin(request); !local) {
      return Finish(pending, ErrorResponse(local.error(), pending.id()));
    }
  }
  const Route* route = pending.match.route;
  if (route == nullptr) return Finish(pending, NoRoute(pending));
  if (route->is_load && TryCachedLoad(pending)) return;
  if (route->is_brief && TryBatch(pending)) return;
  Dispatch(std::move(pending));
}

http::Response Api::Refusal(int status, std::string_view reason) {
  return ErrorResponse(status, reason);
}

void Api::Dispatch(Pending pending) {
  // 429, because clients retry it for every method, and never take it for a commit of unknown fate.
  if (workers_.Backlog() >= kBacklogMax) {
    return Finish(pending, ErrorResponse(429, "The server is overloaded. Nothing was done"));
  }
  workers_.Submit([this, pending = std::move(pending)] { Work(pending); });
}

void Api::Work(const Pending& pending) {
  const auto caller = Catching([&] { return Identify(services_, pending); });
  if (!caller) return Finish(pending, ResponseTo(pending, std::unexpected(caller.error())));
  Finish(pending, Answer(pending, **caller), (*caller)->name);
}

http::Response Api::Answer(const Pending& pending, const auth::Caller& caller) {
  return ResponseTo(pending, Catching([&] { return RunHandler(services_, pending, caller); }));
}

http::Response Api::NoRoute(const Pending& pending) const {
  const http::Request& request = pending.request();
  const std::string path = Quoted(Split(request.target, '?').front());
  const std::set<std::string_view> methods = router_.MethodsFor(request.target);
  if (methods.empty()) return ErrorResponse({kNotFound, "No such route: " + path}, "");
  const std::string allowed = fmt::to_string(fmt::join(methods, ", "));
  http::Response response = ErrorResponse(405, fmt::format("{} takes only {}", path, allowed));
  response.headers.emplace_back("Allow", allowed);
  return response;
}

void Api::Conclude(const Pending& pending, http::Response& response, std::string_view caller) {
  const http::Request& request = pending.request();
  std::string id = pending.id();
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - pending.start;
  services_.metrics.CountRequest(pending.match.route, response.status, took);
  if (const auto level = OnlyReads(request) ? LogLevel::kDebug : LogLevel::kInfo;
      LogEnabled(level)) {
    Log(level, "Request",
        {{"request_id", id},
         {"method", request.method},
         {"path", Split(request.target, '?').front()},  // A query could hold a secret.
         {"status", std::to_string(response.status)},
         {"caller", caller},
         {"ms", fmt::format("{:.2f}", took.count() * 1000)}});
  }
  // On every answer alike, so that no header sets those about deleted tables apart.
  response.headers.emplace_back("Cache-Control", "private, no-store");
  response.headers.emplace_back("X-Request-Id", std::move(id));
}

void Api::Finish(const Pending& pending, http::Response response, std::string_view caller) {
  Conclude(pending, response, caller);
  pending.exchange->Respond(std::move(response));
}

}  // namespace lifeboat::api
