#pragma once

#include <boost/json/array.hpp>
#include <boost/json/object.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "base/text.h"

namespace lifeboat {

namespace json = boost::json;

/// A nested struct costs three levels, so this allows schemas some 80 structs deep.
inline constexpr std::size_t kJsonDepthMax = 256;

/// Parses strict UTF-8 JSON, after an optional byte-order mark. Integers keep all 64 bits, doubles
/// are rounded correctly and keys keep their order. Fails with kInvalid, naming the byte.
Result<json::value> ParseJson(std::string_view text, json::storage_ptr storage = {});
Result<json::object> ParseJsonObject(std::string_view text, json::storage_ptr storage = {});

/// `value` as a T, or kInvalid saying what `name` must be. T is bool, int, std::int64_t,
/// std::string, std::vector<std::string> or Properties; or std::string_view, const json::object*,
/// const json::array* or const json::value*, which point into `value`.
template <class T>
Result<T> As(const json::value& value, std::string_view name);

/// The member `key`, unless it is absent or null.
template <class T>
Result<std::optional<T>> OptionalField(const json::object& object, std::string_view key) {
  const json::value* value = object.if_contains(key);
  if (value == nullptr || value->is_null()) return std::nullopt;
  return TRY(As<T>(*value, key));
}

template <class T>
Result<T> FieldOr(const json::object& object, std::string_view key, T fallback = {}) {
  return TRY(OptionalField<T>(object, key)).value_or(std::move(fallback));
}

template <class T>
Result<T> Field(const json::object& object, std::string_view key) {
  const json::value* value = object.if_contains(key);
  if (value == nullptr) return Fail(kInvalid, "The field \"{}\" is missing", key);
  return As<T>(*value, key);
}

Status RefuseUnknownFields(const json::object& object,
                           std::initializer_list<std::string_view> known);

json::object ToJson(const Properties& properties);
json::array ToJson(const std::vector<std::string>& strings);

/// `text` as a JSON string, quotes included.
std::string JsonString(std::string_view text);
void AppendJsonString(std::string& out, std::string_view text);

}  // namespace lifeboat
