#include "iceberg/commit_steps.h"
#include "iceberg/table_builder.h"

namespace lifeboat::iceberg {
namespace {

Result<int> RequestedFormatVersion(const Properties& properties) {
  const auto given = properties.find(kFormatVersionProperty);
  if (given == properties.end()) return TableHead().format_version;
  const auto version = ParseInteger(given->second);
  if (!version) return Fail(kIllegalArgument, "Invalid format-version {}", Quoted(given->second));
  TRY(CheckFormatVersion(*version));
  return static_cast<int>(*version);
}

Status RenumberSource(Term& term, const NewColumnIds& ids, std::string_view use) {
  const auto id = ids.Find(term.source_id);
  if (!id) {
    return Fail(kIllegalArgument, "Cannot find source column {} for {} field", term.source_id, use);
  }
  term.source_id = *id;
  return {};
}

Status AddFirstSpec(TableBuilder& table, const json::object& spec, const NewColumnIds& ids) {
  auto fields = TRY(ReadPartitionFields(spec, "fields", Origin::kRequest));
  for (int field_id = kFirstPartitionFieldId; PartitionField& field : fields) {
    TRY(RenumberSource(field, ids, "partition"));
    field.field_id = field_id++;
  }
  return table.AddSpec(std::move(fields), spec);
}

Status AddFirstSortOrder(TableBuilder& table, const json::object& order, const NewColumnIds& ids) {
  auto fields = TRY(ReadSortFields(order, Origin::kRequest));
  for (SortField& field : fields) TRY(RenumberSource(field, ids, "sort"));
  TRY(table.AddSortOrder(MakeSortOrder(std::move(fields), order)));
  return table.SetDefaultSortOrder(kLastAdded);
}

}  // namespace

Result<MetadataPtr> CreateTable(const json::object& request, std::string uuid, std::string location,
                                Timestamp now) {
  Properties properties = TRY(FieldOr<Properties>(request, "properties"));
  const int version = TRY(RequestedFormatVersion(properties));
  TableBuilder table(TableHead{version, std::move(uuid), std::move(location)}, now);

  // Java's writers take the absence of this to mean an old table, and use gzip.
  properties.emplace("write.parquet.compression-codec", "zstd");
  TRY(table.properties().Set(std::move(properties)));

  NewColumnIds ids;
  const json::object& schema = *TRY(Field<const json::object*>(request, "schema"));
  TRY(table.AddSchema(TRY(ReadFreshSchema(schema, version, ids))));
  if (const auto* spec = TRY(FieldOr<const json::object*>(request, "partition-spec"))) {
    TRY(AddFirstSpec(table, *spec, ids));
  }
  if (const auto* order = TRY(FieldOr<const json::object*>(request, "write-order"))) {
    TRY(AddFirstSortOrder(table, *order, ids));
  }
  return TRY(std::move(table).Finish()).metadata;
}

}  // namespace lifeboat::iceberg
