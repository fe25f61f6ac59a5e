#include "base/json.h"

#include <algorithm>
#include <array>
#include <boost/json/basic_parser_impl.hpp>
#include <boost/json/value_stack.hpp>
#include <charconv>
#include <limits>

namespace lifeboat {
namespace {

/// Builds a value as Boost's own parser does, but reads doubles with from_chars: Boost 1.81 rounds
/// them wrongly, which would change the default value of a column.
class ExactHandler {
 public:
  // NOLINTBEGIN(readability-identifier-naming): Boost fixes these names.
  static constexpr std::size_t max_object_size = json::object::max_size();
  static constexpr std::size_t max_array_size = json::array::max_size();
  static constexpr std::size_t max_key_size = json::string::max_size();
  static constexpr std::size_t max_string_size = json::string::max_size();
  using Text = json::string_view;
  using Code = json::error_code;

  explicit ExactHandler(json::storage_ptr storage) { stack_.reset(std::move(storage)); }
  json::value Release() { return stack_.release(); }

  static bool on_document_begin(Code&) { return true; }
  static bool on_document_end(Code&) { return true; }
  static bool on_object_begin(Code&) { return true; }
  static bool on_array_begin(Code&) { return true; }
  static bool on_number_part(Text, Code&) { return true; }
  static bool on_comment_part(Text, Code&) { return true; }
  static bool on_comment(Text, Code&) { return true; }
  bool on_object_end(std::size_t size, Code&) { return stack_.push_object(size), true; }
  bool on_array_end(std::size_t size, Code&) { return stack_.push_array(size), true; }
  bool on_key_part(Text text, std::size_t, Code&) { return stack_.push_chars(text), true; }
  bool on_key(Text text, std::size_t, Code&) { return stack_.push_key(text), true; }
  bool on_string_part(Text text, std::size_t, Code&) { return stack_.push_chars(text), true; }
  bool on_string(Text text, std::size_t, Code&) { return stack_.push_string(text), true; }
  bool on_int64(std::int64_t number, Text, Code&) { return stack_.push_int64(number), true; }
  bool on_uint64(std::uint64_t number, Text, Code&) { return stack_.push_uint64(number), true; }
  bool on_bool(bool value, Code&) { return stack_.push_bool(value), true; }
  bool on_null(Code&) { return stack_.push_null(), true; }
  bool on_double(double number, Text text, Code& code) {
    if (std::from_chars(text.begin(), text.end(), number).ec != std::errc()) {
      code = json::error::exponent_overflow;
      return false;
    }
    return stack_.push_double(number), true;
  }
  // NOLINTEND(readability-identifier-naming)

 private:
  json::value_stack stack_;
};

constexpr auto kNeedsEscape = [] {
  std::array<bool, 256> table{};
  for (int c = 0; c < 256; ++c) table[c] = c < ' ' || c == '"' || c == '\\';
  return table;
}();

std::unexpected<Error> WrongType(std::string_view name, std::string_view wanted) {
  return Fail(kInvalid, "{} must be {}", Quoted(name), wanted);
}

}  // namespace

Result<json::value> ParseJson(std::string_view text, json::storage_ptr storage) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  json::basic_parser<ExactHandler> parser(json::parse_options{.max_depth = kJsonDepthMax},
                                          std::move(storage));
  json::error_code code;
  const std::size_t read = parser.write_some(false, text.data(), text.size(), code);
  if (!code && read < text.size()) code = json::error::extra_data;
  if (!code) return parser.handler().Release();
  if (code == json::error::too_deep) {
    return Fail(kInvalid, "The JSON is nested too deeply: the limit is {} levels", kJsonDepthMax);
  }
  return Fail(kInvalid, "Malformed JSON at byte {}: {}", read,
              IsUtf8(text) ? code.message() : "not valid UTF-8");
}

Result<json::object> ParseJsonObject(std::string_view text, json::storage_ptr storage) {
  json::value value = TRY(ParseJson(text, std::move(storage)));
  if (!value.is_object()) return Fail(kInvalid, "The JSON must be an object");
  return std::move(value.get_object());
}

template <>
Result<const json::value*> As(const json::value& value, std::string_view /*name*/) {
  return &value;
}

template <>
Result<const json::object*> As(const json::value& value, std::string_view name) {
  if (!value.is_object()) return WrongType(name, "an object");
  return &value.get_object();
}

template <>
Result<const json::array*> As(const json::value& value, std::string_view name) {
  if (!value.is_array()) return WrongType(name, "an array");
  return &value.get_array();
}

template <>
Result<bool> As(const json::value& value, std::string_view name) {
  if (!value.is_bool()) return WrongType(name, "true or false");
  return value.get_bool();
}

template <>
Result<std::int64_t> As(const json::value& value, std::string_view name) {
  if (!value.is_int64()) return WrongType(name, "a 64-bit integer");
  return value.get_int64();
}

template <>
Result<int> As(const json::value& value, std::string_view name) {
  if (!value.is_int64() || !std::in_range<int>(value.get_int64())) {
    return WrongType(name, "a 32-bit integer");
  }
  return static_cast<int>(value.get_int64());
}

template <>
Result<std::string_view> As(const json::value& value, std::string_view name) {
  if (!value.is_string()) return WrongType(name, "a string");
  return std::string_view(value.get_string());
}

template <>
Result<std::string> As(const json::value& value, std::string_view name) {
  return std::string(TRY(As<std::string_view>(value, name)));
}

template <>
Result<std::vector<std::string>> As(const json::value& value, std::string_view name) {
  if (!value.is_array() || !std::ranges::all_of(value.get_array(), &json::value::is_string)) {
    return WrongType(name, "an array of strings");
  }
  std::vector<std::string> strings;
  for (const json::value& item : value.get_array()) strings.emplace_back(item.get_string());
  return strings;
}

template <>
Result<Properties> As(const json::value& value, std::string_view name) {
  Properties properties;
  for (const auto& [key, item] : *TRY(As<const json::object*>(value, name))) {
    if (!item.is_string()) return Fail(kInvalid, "{} in {} must be a string", Quoted(key), name);
    properties.emplace(key, item.get_string());
  }
  return properties;
}

Status RefuseUnknownFields(const json::object& object,
                           std::initializer_list<std::string_view> known) {
  for (const auto& member : object) {
    if (std::ranges::count(known, std::string_view(member.key())) == 0) {
      return Fail(kInvalid, "Unknown field {}", Quoted(member.key()));
    }
  }
  return {};
}

json::object ToJson(const Properties& properties) {
  json::object object(properties.size());
  for (const auto& [key, value] : properties) object.emplace(key, value);
  return object;
}

json::array ToJson(const std::vector<std::string>& strings) {
  return json::array(strings.begin(), strings.end());  // NOLINT(*-braced-init-list): would nest.
}

/// Grows `out` once and checks while it copies, since a wide schema has 40,000 short strings.
void AppendJsonString(std::string& out, std::string_view text) {
  const std::size_t start = out.size();
  const std::size_t size = start + text.size() + 2;
  bool plain = true;
  out.resize_and_overwrite(size, [&](char* data, std::size_t) {
    char* next = data + start;
    *next++ = '"';
    for (const char c : text) {
      plain &= !kNeedsEscape[static_cast<unsigned char>(c)];
      *next++ = c;
    }
    *next = '"';
    return size;
  });
  if (!plain) out.replace(start, std::string::npos, json::serialize(json::string_view(text)));
}

std::string JsonString(std::string_view text) {
  std::string quoted;
  AppendJsonString(quoted, text);
  return quoted;
}

}  // namespace lifeboat
