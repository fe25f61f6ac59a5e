#include "iceberg/object_writer.h"

#include <fmt/format.h>

namespace lifeboat::iceberg {

std::string& ObjectWriter::Key(std::string_view key) {
  Separate();
  AppendJsonString(out_, key);
  return out_ += ':';
}

void ObjectWriter::Boolean(std::string_view key, bool value) {
  Key(key) += value ? std::string_view("true") : "false";
}

void ObjectWriter::Integer(std::string_view key, std::int64_t value) {
  const fmt::format_int digits(value);
  Key(key).append(digits.data(), digits.size());
}

void ObjectWriter::String(std::string_view key, std::string_view value) {
  AppendJsonString(Key(key), value);
}

void ObjectWriter::Value(std::string_view key, const json::value& value) {
  if (value.is_string()) return String(key, value.get_string());
  if (value.is_int64()) return Integer(key, value.get_int64());
  if (value.is_object()) {
    ObjectWriter inner(Key(key));
    for (const auto& member : value.get_object()) inner.Value(member.key(), member.value());
    return inner.Close();
  }
  Key(key) += json::serialize(value);
}

void ObjectWriter::Copy(const json::object& object, Keys except) {
  for (const auto& member : object) {
    if (!member.value().is_null() && !IsOneOf(member.key(), except)) {
      Value(member.key(), member.value());
    }
  }
}

void ObjectWriter::Splice(std::string_view object) {
  if (object.size() <= 2) return;
  Separate();
  out_ += object.substr(1, object.size() - 2);
}

std::string RenderObject(const json::object& object, Keys except) {
  constexpr std::size_t kUsualSnapshotBytes = 1000;
  std::string text;
  text.reserve(kUsualSnapshotBytes);
  ObjectWriter writer(text);
  writer.Copy(object, except);
  writer.Close();
  text.shrink_to_fit();
  return text;
}

std::string RenderLogEntry(std::int64_t timestamp_ms, std::string_view key,
                           const json::value& value, const json::object& source) {
  std::string text;
  ObjectWriter writer(text);
  writer.Integer("timestamp-ms", timestamp_ms);
  writer.Value(key, value);
  writer.Copy(source, {"timestamp-ms", key});
  writer.Close();
  return text;
}

}  // namespace lifeboat::iceberg
