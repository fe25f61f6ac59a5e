#include "storage/s3/session_policy.h"

#include <algorithm>
#include <bit>
#include <map>
#include <set>

#include "base/json.h"

namespace lifeboat::storage {
namespace {

/// The limit of STS.
constexpr std::size_t kPolicyBytesMax = 2048;

/// STS takes no character past U+00FF in a policy, except as a JSON escape.
std::string EscapeNonAscii(std::string_view utf8) {
  std::string ascii;
  for (std::size_t i = 0; i < utf8.size();) {
    const auto lead = static_cast<unsigned char>(utf8[i++]);
    const int length = std::countl_one(lead);
    unsigned code = lead & (0x7FU >> length);
    for (int more = 1; more < length; ++more) code = code << 6 | (utf8[i++] & 0x3F);
    if (length == 0) {
      ascii += static_cast<char>(lead);
    } else if (code <= 0xFFFF) {
      ascii += fmt::format("\\u{:04x}", code);
    } else {
      ascii += fmt::format("\\u{:04x}\\u{:04x}", 0xD7C0 + (code >> 10), 0xDC00 + (code & 0x3FF));
    }
  }
  return ascii;
}

/// The key patterns of the permit's outermost S3 folders, by bucket.
using KeyPatterns = std::map<std::string, std::vector<std::string>>;

Result<KeyPatterns> PatternsOf(const S3Settings& settings, const Permit& permit) {
  KeyPatterns patterns;
  for (const Location& folder : std::set(std::from_range, permit.folders)) {
    const auto is_above = [&](const Location& other) {
      return other != folder && other.Contains(folder);
    };
    if (folder.is_local() || std::ranges::any_of(permit.folders, is_above)) continue;
    TRY(settings.RefuseAmbiguousKey(folder));
    // Amazon has escapes for these, but a store without them would read the escape as a pattern.
    const std::string prefix = KeyPrefix(folder);
    if (prefix.contains('*') || prefix.contains('?') || prefix.contains("${")) {
      return Fail(kUnprocessable,
                  "Credentials cannot be confined to {}, since it contains \"*\", \"?\" or \"${{\"",
                  Quoted(folder.str()));
    }
    patterns[std::string(folder.bucket())].push_back(prefix + '*');
  }
  if (patterns.empty()) return Fail(kUnprocessable, "Credentials are vended for S3 locations only");
  return patterns;
}

json::object Allow(const std::vector<std::string>& actions,
                   const std::vector<std::string>& resources) {
  return {{"Effect", "Allow"}, {"Action", ToJson(actions)}, {"Resource", ToJson(resources)}};
}

json::object Where(json::object statement, std::string_view key,
                   const std::vector<std::string>& patterns) {
  statement["Condition"].emplace_object()["StringLike"].emplace_object()[key] = ToJson(patterns);
  return statement;
}

}  // namespace

Result<std::string> SessionPolicy(const S3Settings& settings, const Permit& permit) {
  const std::string& region = settings.options.region;
  json::array statements;
  std::vector<std::string> objects;
  for (const auto& [bucket, patterns] : TRY(PatternsOf(settings, permit))) {
    const std::string arn = fmt::format("arn:{}:s3:::{}", PartitionOf(region).name, bucket);
    statements.push_back(Where(Allow({"s3:ListBucket"}, {arn}), "s3:prefix", patterns));
    for (const std::string& pattern : patterns) objects.push_back(arn + '/' + pattern);
  }
  std::vector<std::string> actions = {"s3:GetObject"};
  if (permit.write) {
    actions.insert(actions.end(), {"s3:PutObject", "s3:DeleteObject", "s3:AbortMultipartUpload",
                                   "s3:ListMultipartUploadParts"});
  }
  statements.push_back(Allow(actions, objects));
  if (settings.is_amazon) {
    // A bucket encrypted with KMS needs the role's keys, which S3 alone may use on its behalf.
    statements.push_back(Where(Allow({"kms:Decrypt", "kms:GenerateDataKey"}, {"*"}),
                               "kms:ViaService", {fmt::format("s3.{}.amazonaws.com", region)}));
  }

  std::string policy = EscapeNonAscii(
      json::serialize(json::object{{"Version", "2012-10-17"}, {"Statement", statements}}));
  if (policy.size() > kPolicyBytesMax) {
    return Fail(kUnprocessable,
                "Credentials cannot be confined to these locations: the policy would be longer "
                "than the {} bytes that STS takes",
                kPolicyBytesMax);
  }
  return policy;
}

}  // namespace lifeboat::storage
