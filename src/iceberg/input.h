#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "iceberg/entries.h"

namespace lifeboat::iceberg {

/// A request may add only what every client can load. A file may have come from any writer, old or
/// new, and is refused only for what no real writer produces.
enum class Origin : std::uint8_t { kRequest, kFile };

/// Jackson, and so every Java client, reads no longer key.
inline constexpr std::size_t kKeyBytesMax = 50'000;

/// Refuses JSON that is too deep or too long for clients to parse once it is part of metadata.
Status CheckReadable(const json::object& object);

using Keys = std::initializer_list<std::string_view>;

inline bool IsOneOf(std::string_view text, Keys choices) {
  return std::ranges::contains(choices, text);
}

bool IsUuid(std::string_view text);
Result<std::string> ReadUuid(const json::object& object, std::string_view key);

/// The member "location", which may not be empty.
Result<std::string> ReadLocation(const json::object& object);

/// The elements of the array `key`, each as a T of base/json.h.
template <class T>
Result<std::vector<T>> ListField(const json::object& object, std::string_view key) {
  const json::array& array = *TRY(Field<const json::array*>(object, key));
  const std::string name = std::string(key) + "[]";
  std::vector<T> list;
  list.reserve(array.size());
  for (const json::value& element : array) list.push_back(TRY(As<T>(element, name)));
  return list;
}

inline bool HasField(const json::object& object, std::string_view key) {
  const json::value* value = object.if_contains(key);
  return value != nullptr && !value->is_null();
}

/// Makes an entry of each object in the array `key`, if there is one.
template <class T, class Read>
Result<Entries<T>> ReadEntries(const json::object& object, std::string_view key, Read read) {
  Entries<T> entries;
  if (!HasField(object, key)) return entries;
  for (const json::object* element : TRY(ListField<const json::object*>(object, key))) {
    entries.push_back(Share<T>(TRY(read(*element))));
  }
  return entries;
}

/// Reads a file's list of definitions, which keep the ids that it gives them.
template <class T, class Read>
Result<Entries<T>> ReadDefinitions(const json::object& file, std::string_view key, Read read) {
  TRY(Field<const json::array*>(file, key));
  Entries<T> entries = TRY(ReadEntries<T>(file, key, [&](const json::object& object) -> Result<T> {
    T definition = TRY(read(object));
    definition.SetId(TRY(FieldOr<int>(object, T::kIdKey)));
    return definition;
  }));
  TRY(RefuseDuplicateKeys(entries, T::kNoun));
  return entries;
}

}  // namespace lifeboat::iceberg
