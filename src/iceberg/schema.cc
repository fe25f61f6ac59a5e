#include "iceberg/schema.h"

#include <boost/sort/pdqsort/pdqsort.hpp>
#include <set>

#include "iceberg/object_writer.h"
#include "iceberg/types.h"

namespace lifeboat::iceberg {
namespace {

/// Full names repeat those of their ancestors. One longer than this is given by its id instead, or
/// a schema could take memory by the square of its text.
constexpr std::size_t kParentNameBytesMax = 256;
/// The specification keeps the ids above it for metadata columns, such as _file.
constexpr int kColumnIdMax = std::numeric_limits<int>::max() - 200;
constexpr std::size_t kUsualFieldBytes = 128;

std::uint32_t HashOfName(std::string_view name) { return std::hash<std::string_view>()(name); }

/// Checks a schema while it writes it in one standard form, so that equal schemas have equal text.
class SchemaReader {
 public:
  SchemaReader(Origin origin, int format_version, NewColumnIds* new_ids)
      : origin_(origin), format_version_(format_version), new_ids_(new_ids) {}

  Result<Schema> Read(const json::object& object) && {
    if (TRY(FieldOr<std::string_view>(object, "type")) != "struct") {
      return Fail(kIllegalArgument, "The type of a schema must be \"struct\"");
    }
    ObjectWriter writer(schema_.text);
    writer.Integer(Schema::kIdKey, 0);
    writer.String("type", "struct");
    TRY(ReadFields(object, nullptr, writer));
    TRY(IndexIds());
    TRY(IndexNames());
    TRY(ReadIdentifiers(object, writer));
    writer.Copy(object, {Schema::kIdKey, "type", "fields", "identifier-field-ids"});
    writer.Close();
    schema_.text.shrink_to_fit();
    schema_.columns.shrink_to_fit();
    for (const Column& column : schema_.columns) {
      schema_.column_bytes += sizeof(Column) + column.name.size();
    }
    return std::move(schema_);
  }

 private:
  /// Siblings take their fresh ids together, before any of their children. Returns the first.
  int ReserveIds(std::size_t count) {
    return std::exchange(next_id_, next_id_ + static_cast<int>(count));
  }

  Result<Column> NewColumn(const Column* parent, std::string_view name, int given_id,
                           int fresh_id) {
    if (new_ids_ != nullptr) new_ids_->pairs.emplace_back(given_id, fresh_id);
    Column column{.id = new_ids_ != nullptr ? fresh_id : given_id, .name = std::string(name)};
    if (origin_ == Origin::kRequest && column.id > kColumnIdMax) {
      return Fail(kIllegalArgument, "Invalid schema: the id {} of {} is reserved", column.id,
                  Quoted(name));
    }
    if (parent == nullptr) return column;
    column.name = parent->name.size() > kParentNameBytesMax
                      ? fmt::format("(field {}).{}", parent->id, name)
                      : fmt::format("{}.{}", parent->name, name);
    column.in_optional = parent->in_optional || !parent->required;
    column.in_collection = parent->in_collection || parent->type != "struct";
    return column;
  }

  Status ReadFields(const json::object& object, const Column* parent, ObjectWriter& writer) {
    const auto fields = TRY(ListField<const json::object*>(object, "fields"));
    int fresh_id = ReserveIds(fields.size());
    if (parent == nullptr) {
      schema_.columns.reserve(fields.size());
      schema_.text.reserve(fields.size() * kUsualFieldBytes);
    }
    writer.Key("fields") += '[';
    for (const json::object* field : fields) {
      SeparateElement(schema_.text);
      TRY(ReadField(*field, parent, fresh_id++));
    }
    schema_.text += ']';
    return {};
  }

  Status ReadField(const json::object& field, const Column* parent, int fresh_id) {
    const auto name = TRY(Field<std::string_view>(field, "name"));
    Column column = TRY(NewColumn(parent, name, TRY(Field<int>(field, "id")), fresh_id));
    column.required = TRY(Field<bool>(field, "required"));
    ObjectWriter writer(schema_.text);
    writer.Integer("id", column.id);
    writer.String("name", name);
    writer.Boolean("required", column.required);
    TRY(ReadType(field, "type", column, writer));
    const auto doc = TRY(OptionalField<std::string_view>(field, "doc"));
    if (doc) writer.String("doc", *doc);
    if (const std::size_t members_read = doc ? 5 : 4; field.size() > members_read) {
      TRY(ReadDefault(field, "initial-default", column, writer));
      TRY(ReadDefault(field, "write-default", column, writer));
      writer.Copy(field,
                  {"id", "name", "required", "type", "doc", "initial-default", "write-default"});
    }
    writer.Close();
    schema_.columns.push_back(std::move(column));
    return {};
  }

  /// Reads a list's "element", or a map's "key" or "value".
  Status ReadMember(const json::object& type, const std::string& role, const Column& parent,
                    int fresh_id, ObjectWriter& writer) {
    Column column = TRY(NewColumn(&parent, role, TRY(Field<int>(type, role + "-id")), fresh_id));
    writer.Integer(role + "-id", column.id);
    column.required = role == "key" || TRY(Field<bool>(type, role + "-required"));
    TRY(ReadType(type, role, column, writer));
    if (role != "key") writer.Boolean(role + "-required", column.required);
    schema_.columns.push_back(std::move(column));
    return {};
  }

  Status ReadType(const json::object& owner, std::string_view key, Column& column,
                  ObjectWriter& writer) {
    const json::value& type = *TRY(Field<const json::value*>(owner, key));
    if (type.is_object()) {
      writer.Key(key);
      return ReadNestedType(type.get_object(), column);
    }
    column.type = TRY(ReadTypeName(TRY(As<std::string_view>(type, key))));
    writer.String(key, column.type);
    if (origin_ == Origin::kFile) return {};
    if (format_version_ < 3 && NeedsVersion3(column.type)) {
      return Fail(kIllegalArgument, "Invalid type for {}: {} is not supported until v3",
                  Quoted(column.name), TypeFamily(column.type));
    }
    if (column.required && column.type == "unknown") {
      return Fail(kIllegalArgument, "{} has type unknown, so it cannot be required",
                  Quoted(column.name));
    }
    return {};
  }

  Status ReadNestedType(const json::object& type, Column& column) {
    column.type = TRY(Field<std::string>(type, "type"));
    ObjectWriter writer(schema_.text);
    writer.String("type", column.type);
    if (column.type == "struct") {
      TRY(ReadFields(type, &column, writer));
      writer.Copy(type, {"type", "fields"});
    } else if (column.type == "list") {
      TRY(ReadMember(type, "element", column, ReserveIds(1), writer));
      writer.Copy(type, {"type", "element-id", "element", "element-required"});
    } else if (column.type == "map") {
      const int key_id = ReserveIds(2);
      TRY(ReadMember(type, "key", column, key_id, writer));
      TRY(ReadMember(type, "value", column, key_id + 1, writer));
      writer.Copy(type, {"type", "key-id", "key", "value-id", "value", "value-required"});
    } else {
      return Fail(kIllegalArgument, "Invalid type for {}: {} is not struct, list or map",
                  Quoted(column.name), Quoted(column.type));
    }
    writer.Close();
    return {};
  }

  Status ReadDefault(const json::object& field, std::string_view key, const Column& column,
                     ObjectWriter& writer) const {
    if (!HasField(field, key)) return {};
    const json::value& value = field.at(key);
    if (origin_ == Origin::kRequest) {
      // Older readers may ignore a write default, but would misread rows without an initial one.
      if (format_version_ < 3 && key == "initial-default") {
        return Fail(kIllegalArgument,
                    "Invalid initial default for {}: non-null default is not supported until v3",
                    Quoted(column.name));
      }
      if (!IsValueOfType(value, column.type)) {
        return Fail(kIllegalArgument, "Invalid {} for {}: {} is not a value of type {}", key,
                    Quoted(column.name), Quoted(json::serialize(value)), column.type);
      }
    }
    // Java does not take 1 for 1.0.
    const bool floating = value.is_number() && IsOneOf(column.type, {"float", "double"});
    writer.Value(key, floating ? json::value(value.to_number<double>()) : value);
    return {};
  }

  /// Sorts `items` by the id that `id_of` gives, which they usually are already.
  template <class T>
  static Status SortByUniqueId(std::vector<T>& items, int T::* id_of) {
    if (!std::ranges::is_sorted(items, {}, id_of)) std::ranges::sort(items, {}, id_of);
    const auto twin = std::ranges::adjacent_find(items, {}, id_of);
    if (twin == items.end()) return {};
    return Fail(kIllegalArgument, "Invalid schema: multiple fields have id {}", (*twin).*id_of);
  }

  Status IndexIds() {
    if (new_ids_ != nullptr) TRY(SortByUniqueId(new_ids_->pairs, &std::pair<int, int>::first));
    return SortByUniqueId(schema_.columns, &Column::id);
  }

  Status IndexNames() {
    auto& index = schema_.by_name;
    index.reserve(schema_.columns.size());
    for (const Column& column : schema_.columns) {
      index.emplace_back(HashOfName(column.name), index.size());
    }
    const auto name = [&](const auto& entry) -> std::string_view {
      return schema_.columns[entry.second].name;
    };
    const auto before = [&](const auto& a, const auto& b) {
      return a.first == b.first ? name(a) < name(b) : a.first < b.first;
    };
    boost::sort::pdqsort_branchless(index.begin(), index.end(), before);
    const auto twin = std::ranges::adjacent_find(index, std::not_fn(before));
    if (twin == index.end()) return {};
    return Fail(kIllegalArgument, "Invalid schema: multiple fields for name {}",
                Quoted(name(*twin)));
  }

  Status ReadIdentifiers(const json::object& object, ObjectWriter& writer) const {
    constexpr std::string_view kKey = "identifier-field-ids";
    if (!HasField(object, kKey)) return {};
    std::set<int> ids;
    for (const int id : TRY(ListField<int>(object, kKey))) {
      const Column* column = FindByGivenId(id);
      if (column == nullptr) {
        return Fail(kIllegalArgument, "Identifier field {} does not exist", id);
      }
      if (!column->required || column->in_optional || column->in_collection ||
          !IsPrimitive(column->type) || IsOneOf(column->type, {"float", "double"})) {
        return Fail(kIllegalArgument,
                    "Identifier field {} must be a required primitive other than float or double, "
                    "nested only in required structs",
                    Quoted(column->name));
      }
      ids.insert(column->id);
    }
    if (!ids.empty()) writer.Value(kKey, json::array(ids.begin(), ids.end()));
    return {};
  }

  const Column* FindByGivenId(int id) const {
    if (new_ids_ == nullptr) return schema_.FindColumn(id);
    const auto fresh_id = new_ids_->Find(id);
    return fresh_id ? schema_.FindColumn(*fresh_id) : nullptr;
  }

  const Origin origin_;
  const int format_version_;
  NewColumnIds* const new_ids_;  ///< Null if columns keep their ids.
  int next_id_ = 1;
  Schema schema_;
};

}  // namespace

const Column* Schema::FindColumn(int column_id) const {
  const auto found = std::ranges::lower_bound(columns, column_id, {}, &Column::id);
  return found != columns.end() && found->id == column_id ? &*found : nullptr;
}

const Column* Schema::FindColumn(std::string_view name) const {
  const auto key = [&](const auto& entry) {
    return std::pair(entry.first, std::string_view(columns[entry.second].name));
  };
  const std::pair wanted(HashOfName(name), name);
  const auto found = std::ranges::lower_bound(by_name, wanted, {}, key);
  return found != by_name.end() && key(*found) == wanted ? &columns[found->second] : nullptr;
}

std::optional<int> NewColumnIds::Find(int given_id) const {
  const auto found = std::ranges::lower_bound(pairs, given_id, {}, &std::pair<int, int>::first);
  if (found == pairs.end() || found->first != given_id) return std::nullopt;
  return found->second;
}

Result<Schema> ReadSchema(const json::object& object, Origin origin, int format_version) {
  return SchemaReader(origin, format_version, nullptr).Read(object);
}

Result<Schema> ReadFreshSchema(const json::object& object, int format_version, NewColumnIds& ids) {
  return SchemaReader(Origin::kRequest, format_version, &ids).Read(object);
}

std::size_t SchemaBytes(const Entries<Schema>& schemas) {
  std::size_t bytes = AllocatedBytes(schemas);
  for (const auto& schema : schemas) bytes += schema->column_bytes;
  return bytes;
}

}  // namespace lifeboat::iceberg
