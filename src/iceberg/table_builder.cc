#include "iceberg/table_builder.h"

#include <ranges>

#include "base/ids.h"

namespace lifeboat::iceberg {
namespace {

constexpr int kPreviousVersionsDefault = 100;

TableMetadata EmptyTable(TableHead head) {
  TableMetadata table;
  table.head = std::move(head);
  return table;
}

/// Gives `definition` its former id if that is free, as snapshots and manifests refer to it.
template <class T>
Result<int> RestoreDefinition(DefinitionEditor<T>& editor, const T& definition) {
  const T* holder = editor.Find(definition.id);
  if (holder == nullptr) {
    editor.Insert(Share(definition));
  } else if (holder->meaning() != definition.meaning()) {
    return editor.Add(definition);
  }
  return definition.id;
}

}  // namespace

TableBuilder::TableBuilder(TableMetadata table, const MetadataFile* base, Timestamp now)
    : base_(base), now_ms_(ToMillis(now)), table_(std::move(table)) {}

TableBuilder::TableBuilder(const MetadataFile& base, Timestamp now)
    : TableBuilder(*AsTable(*base.metadata), &base, now) {}

TableBuilder::TableBuilder(TableHead head, Timestamp now)
    : TableBuilder(EmptyTable(std::move(head)), nullptr, now) {}

Status TableBuilder::UpgradeFormatVersion(int version) {
  TRY(CheckFormatVersion(version));
  if (version < head().format_version) {
    return Fail(kIllegalArgument, "Cannot downgrade v{} table to v{}", head().format_version,
                version);
  }
  table_.head.format_version = version;
  return {};
}

Status TableBuilder::AddSchema(Schema schema) {
  table_.head.last_column_id = std::max(head().last_column_id, schema.HighestColumnId());
  TRY(schemas_.Add(std::move(schema)));
  return {};
}

Status TableBuilder::SetCurrentSchema(int id) {
  table_.head.current_schema_id = TRY(schemas_.Resolve(id))->id;
  return {};
}

Status TableBuilder::RemoveSchema(int id) {
  if (id == head().current_schema_id) {
    return Fail(kIllegalArgument, "Cannot remove the current schema");
  }
  schemas_.Remove(id);
  return {};
}

/// From version 2, a field without an id takes the one that it had in another spec, or a new one.
Status TableBuilder::NumberPartitionFields(std::vector<PartitionField>& fields) {
  if (!partition_field_ids_) {
    partition_field_ids_.emplace();
    for (const auto& spec : table_.specs) {
      if (spec == nullptr) continue;
      for (const PartitionField& field : spec->fields) {
        (*partition_field_ids_)[{field.source_id, field.transform}] = *field.field_id;
      }
    }
  }
  int last_id = head().last_partition_id;
  for (const PartitionField& field : fields) {
    last_id = std::max(last_id, field.field_id.value_or(0));
  }
  for (PartitionField& field : fields) {
    const std::pair term(field.source_id, field.transform);
    if (!field.field_id) {
      if (last_id == std::numeric_limits<int>::max()) {
        return Fail(kIllegalArgument, "Cannot add a partition field: no id is left");
      }
      const auto known = partition_field_ids_->find(term);
      field.field_id = known == partition_field_ids_->end() ? ++last_id : known->second;
    }
    partition_field_ids_->emplace(term, *field.field_id);
  }
  return {};
}

Status TableBuilder::AddSpec(std::vector<PartitionField> fields, const json::object& source) {
  if (head().format_version > 1) TRY(NumberPartitionFields(fields));
  PartitionSpec spec = TRY(MakeSpec(std::move(fields), source));
  TRY(CheckSources(spec, *TRY(schemas_.Resolve(head().current_schema_id))));
  for (int expected = kFirstPartitionFieldId; const PartitionField& field : spec.fields) {
    if (head().format_version == 1 && field.field_id != expected++) {
      return Fail(kIllegalArgument, "Spec does not use sequential IDs that are required in v1");
    }
  }
  const PartitionSpec* added = specs_.Find(TRY(specs_.Add(std::move(spec))));
  table_.head.last_partition_id = std::max(head().last_partition_id, added->HighestFieldId());
  return {};
}

Status TableBuilder::SetDefaultSpec(int id) {
  table_.head.default_spec_id = TRY(specs_.Resolve(id))->id;
  return {};
}

Status TableBuilder::RemoveSpec(int id) {
  if (id == head().default_spec_id) {
    return Fail(kIllegalArgument, "Cannot remove the default partition spec");
  }
  specs_.Remove(id);
  return {};
}

Status TableBuilder::AddSortOrder(SortOrder order) {
  if (order.fields.empty()) {
    if (sort_orders_.Find(kUnsortedId) == nullptr) sort_orders_.Insert(Share(std::move(order)));
    sort_orders_.NoteAdded(kUnsortedId);
    return {};
  }
  TRY(CheckSources(order, *TRY(schemas_.Resolve(head().current_schema_id))));
  TRY(sort_orders_.Add(std::move(order), kUnsortedId + 1));
  return {};
}

Status TableBuilder::SetDefaultSortOrder(int id) {
  table_.head.default_sort_order_id = id == kUnsortedId ? id : TRY(sort_orders_.Resolve(id))->id;
  return {};
}

Status TableBuilder::RestoreLayout(const TableMetadata& earlier) {
  TableHead& head = table_.head;
  head.current_schema_id = TRY(RestoreDefinition(schemas_, earlier.schema()));
  head.default_spec_id = TRY(RestoreDefinition(specs_, earlier.spec()));
  head.default_sort_order_id = TRY(RestoreDefinition(sort_orders_, earlier.sort_order()));
  head.last_column_id = std::max(head.last_column_id, earlier.head.last_column_id);
  head.last_partition_id = std::max(head.last_partition_id, earlier.head.last_partition_id);
  return {};
}

Status TableBuilder::AdvanceRowIds(const Snapshot& snapshot) {
  if (!snapshot.first_row_id) {
    return Fail(kIllegalArgument, "Cannot add a snapshot: first-row-id is null");
  }
  if (*snapshot.first_row_id < head().next_row_id) {
    return Fail(kCommitConflict,
                "Cannot add a snapshot, first-row-id is behind table next-row-id: {} < {}",
                *snapshot.first_row_id, head().next_row_id);
  }
  if (snapshot.added_rows > std::numeric_limits<std::int64_t>::max() - *snapshot.first_row_id) {
    return Fail(kIllegalArgument, "Cannot add a snapshot: its row ids do not fit in 64 bits");
  }
  // From the snapshot's own start, so that no id is given out twice if it skipped some.
  table_.head.next_row_id = *snapshot.first_row_id + snapshot.added_rows;
  return {};
}

Status TableBuilder::AddSnapshot(Snapshot snapshot) {
  if (snapshots_.Find(snapshot.id) != nullptr || removed_snapshots_.contains(snapshot.id)) {
    return Fail(kIllegalArgument, "Snapshot already exists for id: {}", snapshot.id);
  }
  // A conflict, not a mistake: a commit to another branch takes the number and fails no
  // requirement.
  if (head().format_version > 1 && snapshot.has_parent &&
      snapshot.sequence_number <= head().last_sequence_number) {
    return Fail(kCommitConflict,
                "Cannot add snapshot with sequence number {} older than last sequence number {}",
                snapshot.sequence_number, head().last_sequence_number);
  }
  if (head().format_version > 2) TRY(AdvanceRowIds(snapshot));
  table_.head.last_sequence_number =
      std::max(head().last_sequence_number, snapshot.sequence_number);
  added_snapshots_.insert(snapshot.id);
  snapshots_.Put(Share(std::move(snapshot)));
  return {};
}

void TableBuilder::RemoveSnapshot(std::int64_t id) {
  if (!snapshots_.Remove(id)) return;
  removed_snapshots_.insert(id);
  statistics_.Remove(id);
  partition_statistics_.Remove(id);
}

Status TableBuilder::SetRef(std::shared_ptr<const Ref> ref) {
  if (snapshots_.Find(ref->snapshot_id) == nullptr) {
    return Fail(kIllegalArgument, "Cannot set {} to unknown snapshot: {}", Quoted(ref->name),
                ref->snapshot_id);
  }
  if (ref->name == kMainBranch) {
    if (!ref->is_branch) {
      return Fail(kIllegalArgument, "Cannot set main to a tag, it must be a branch");
    }
    const Ref* before = refs_.Find(ref->name);
    if (before == nullptr || before->snapshot_id != ref->snapshot_id) {
      main_moves_.push_back(ref->snapshot_id);
    }
  }
  refs_.Put(std::move(ref));
  return {};
}

/// Returns whether anything changed.
bool TableBuilder::FinishEditors() {
  const auto finish = [](auto&... editors) {
    (editors.Finish(), ...);
    return (editors.changed() || ...);
  };
  const bool lists_changed = finish(schemas_, specs_, sort_orders_, snapshots_, refs_, statistics_,
                                    partition_statistics_, encryption_keys_);
  std::erase_if(table_.refs,
                [&](const auto& ref) { return removed_snapshots_.contains(ref->snapshot_id); });
  return properties_.Finish() || lists_changed || head() != first_head_;
}

Status TableBuilder::CheckLayout() {
  if (table_.specs.empty()) table_.specs.push_back(Share(TRY(MakeSpec({}))));
  TRY(CompleteLayout(table_));
  if (specs_.changed() || head().current_schema_id != first_head_.current_schema_id) {
    const Schema& schema = table_.schema();
    for (const auto& spec : table_.specs) TRY(CheckBinding(*spec, schema));
  }
  return {};
}

void TableBuilder::UpdateSnapshotLog() {
  auto& log = table_.snapshot_log;
  const std::int64_t current = table_.CurrentSnapshotId();
  for (const std::int64_t id : main_moves_) {
    const bool added = added_snapshots_.contains(id);
    if (added && id != current) continue;  // No reader ever saw it as current.
    std::int64_t time = added ? snapshots_.Find(id)->timestamp_ms : now_ms_;
    // One client's wrong clock must not leave a log that the others cannot load or append to.
    if (TrailsByMoreThanSkew(now_ms_, time)) time = now_ms_;
    if (!log.empty()) time = std::max(time, log.back()->timestamp_ms);
    log.push_back(Share(MakeSnapshotLogEntry(time, id)));
  }
  if (removed_snapshots_.empty()) return;
  // With a gap in the log, time travel would answer with the snapshot before the gap.
  const auto gap = std::ranges::find_if(log | std::views::reverse, [&](const auto& entry) {
    return snapshots_.Find(entry->snapshot_id) == nullptr;
  });
  log.erase(log.begin(), gap.base());
}

/// Returns the files to delete.
std::vector<std::string> TableBuilder::UpdateMetadataLog() {
  auto& log = table_.metadata_log;
  log.push_back(Share(MakeMetadataLogEntry(table_.last_updated_ms, base_->location)));
  const std::size_t keep = table_.properties->Count(kPreviousVersionsMax, kPreviousVersionsDefault);
  if (log.size() <= keep) return {};
  const auto kept = log.end() - static_cast<std::ptrdiff_t>(keep);
  std::set<std::string> expired;
  if (table_.properties->Flag(kDeleteAfterCommit, false)) {
    for (auto entry = log.begin(); entry != kept; ++entry) expired.insert((*entry)->file);
    for (auto entry = kept; entry != log.end(); ++entry) expired.erase((*entry)->file);
  }
  log.erase(log.begin(), kept);
  return {expired.begin(), expired.end()};
}

Result<Committed> TableBuilder::Finish() && {
  if (!FinishEditors() && !touched_ && !is_new()) return Committed{};
  if (location().empty()) return Fail(kInvalid, "The table has no location");
  if (table_.schemas.empty()) return Fail(kInvalid, "The table has no schema");
  if (uuid().empty()) uuid() = NewUuid();
  TRY(CheckLayout());
  UpdateSnapshotLog();
  Committed committed;
  if (!is_new()) committed.expired_files = UpdateMetadataLog();
  table_.last_updated_ms = std::max(table_.last_updated_ms, now_ms_);
  if (!table_.snapshot_log.empty()) {
    table_.last_updated_ms =
        std::max(table_.last_updated_ms, table_.snapshot_log.back()->timestamp_ms);
  }
  committed.metadata = Share(std::move(table_));
  return committed;
}

}  // namespace lifeboat::iceberg
