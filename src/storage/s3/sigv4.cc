#include "storage/s3/sigv4.h"

#include <algorithm>
#include <ranges>

#include "base/crypto.h"
#include "http/url.h"

namespace lifeboat::storage {
namespace {

constexpr std::string_view kAlgorithm = "AWS4-HMAC-SHA256";

/// Encoded once and not normalised, as S3 wants it.
std::string CanonicalPath(std::string_view path) {
  std::string encoded;
  for (const std::string_view segment : Split(path.substr(1), '/')) {
    encoded.append("/").append(http::PercentEncode(segment));
  }
  return encoded;
}

std::string CanonicalQuery(const Properties& query) {
  Properties encoded;  // The order is that of the encoded names.
  for (const auto& [name, value] : query) {
    encoded.emplace(http::PercentEncode(name), http::PercentEncode(value));
  }
  std::string text;
  for (const auto& [name, value] : encoded) {
    text += fmt::format("{}{}={}", text.empty() ? "" : "&", name, value);
  }
  return text;
}

void AddCanonicalHeaders(Properties& canonical, const http::Headers& headers) {
  for (const auto& [name, value] : headers) {
    std::string text(Trim(value));
    const auto both_spaces = [](char a, char b) { return a == ' ' && b == ' '; };
    text.erase(std::ranges::unique(text, both_spaces).begin(), text.end());
    const auto [entry, added] = canonical.try_emplace(ToLower(name), text);
    if (!added) entry->second.append(",").append(text);
  }
}

/// "20130524T000000Z"
std::string CompactTime(Timestamp time) {
  std::string text = FormatTime(time);
  std::erase_if(text, [](char c) { return c == '-' || c == ':'; });
  return text;
}

std::string Authorization(const AwsRequest& request, const Properties& headers,
                          const Credentials& credentials, const SigningScope& scope) {
  std::string header_lines;
  std::string header_names;
  for (const auto& [name, value] : headers) {
    header_lines += fmt::format("{}:{}\n", name, value);
    header_names.append(header_names.empty() ? "" : ";").append(name);
  }
  const std::string canonical_request = fmt::format(
      "{}\n{}\n{}\n{}\n{}\n{}", request.method, CanonicalPath(request.path),
      CanonicalQuery(request.query), header_lines, header_names, headers.at(kPayloadHashHeader));

  const std::string time = CompactTime(scope.time);
  const std::string credential_scope =
      fmt::format("{}/{}/{}/aws4_request", time.substr(0, 8), scope.region, scope.service);
  std::string key = "AWS4" + credentials.secret_access_key;
  for (const std::string_view part : Split(credential_scope, '/')) key = HmacSha256(key, part);
  const std::string string_to_sign = fmt::format("{}\n{}\n{}\n{}", kAlgorithm, time,
                                                 credential_scope, Hex(Sha256(canonical_request)));
  return fmt::format("{} Credential={}/{}, SignedHeaders={}, Signature={}", kAlgorithm,
                     credentials.access_key_id, credential_scope, header_names,
                     Hex(HmacSha256(key, string_to_sign)));
}

}  // namespace

http::Headers SignatureHeaders(const AwsRequest& request, const Credentials& credentials,
                               const SigningScope& scope) {
  http::Headers added = {{"X-Amz-Date", CompactTime(scope.time)}};
  if (!http::FindHeader(request.headers, kPayloadHashHeader)) {
    added.emplace_back(kPayloadHashHeader, Hex(Sha256(request.body)));
  }
  if (!credentials.session_token.empty()) {
    added.emplace_back("X-Amz-Security-Token", credentials.session_token);
  }
  Properties canonical = {{"host", request.origin.authority}};
  AddCanonicalHeaders(canonical, request.headers);
  AddCanonicalHeaders(canonical, added);
  added.emplace_back("Authorization", Authorization(request, canonical, credentials, scope));
  return added;
}

http::ClientRequest Signed(AwsRequest request, const Credentials& credentials,
                           const SigningScope& scope) {
  request.headers.append_range(SignatureHeaders(request, credentials, scope) |
                               std::views::as_rvalue);
  std::string url = request.origin.str() + CanonicalPath(request.path);
  if (!request.query.empty()) url.append("?").append(CanonicalQuery(request.query));
  return {std::move(request.method), std::move(url), std::move(request.headers),
          std::move(request.body)};
}

}  // namespace lifeboat::storage
