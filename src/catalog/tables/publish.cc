#include "catalog/tables/publish.h"

#include <algorithm>
#include <numeric>
#include <ranges>

#include "catalog/events.h"
#include "catalog/lifecycle/drop.h"
#include "catalog/locks.h"

namespace lifeboat::catalog {
namespace {

Result<Found> WithPolicy(const Context& context, Session& session, store::TableRow row) {
  const auto ancestors = TRY(store::ReadAncestors(session, row.place.lineage));
  return Found{std::move(row), context.catalog.options.policy.Beneath(ancestors)};
}

/// A file must not be written into another table's folder, even for a moment.
Status CheckClaimsEarly(const Context& context, std::span<const Change> changes) {
  if (std::ranges::all_of(changes, [](const Change& c) { return c.claim.locations().empty(); })) {
    return {};
  }
  return context.Read([&](Session& session) -> Status {
    for (const Change& change : changes) TRY(change.claim.Check(context, session, change.base));
    return {};
  });
}

Status LockForPublishing(Session& session, std::span<const Change> changes) {
  std::vector<Id> namespaces;
  std::vector<storage::Location> locations;
  for (const Change& change : changes) {
    // A live table keeps its namespaces alive, so only a new one has to lock them.
    if (change.base.id == kNewTable) {
      namespaces.append_range(change.base.place.lineage);
    }
    locations.append_range(change.claim.locations());
  }
  if (!namespaces.empty()) TRY(LockLive(session, namespaces));
  return store::LockLocations(session, locations);
}

Result<store::TableRow> PointAtFile(const Context& context, Session& session,
                                    const Change& change) {
  store::TableRow row = change.base;
  if (change.state != Change::File::kUnchanged) row.pointer = PointerTo(change.file);
  if (row.id == kNewTable) {
    TRY(RequireFreeName(context, session, IdentifierOf(row)));
    row.id = TRY(store::InsertTable(session, row));
  } else {
    TRY(store::SwapPointer(session, change.base, row.pointer));
    // Registering another table's file over this one ends it.
    if (change.state == Change::File::kExisting && row.pointer.uuid != change.base.pointer.uuid) {
      TRY(RequireExpendable(session, change.base));
    }
  }
  TRY(change.claim.Check(context, session, row));
  TRY(change.claim.Record(session, row));
  if (!change.action.empty())
    TRY(RecordEvent(context, session, change.action, row, change.details));
  return row;
}

Result<std::vector<Table>> SwapAll(const Context& context, Session& session,
                                   std::span<const Change> changes) {
  TRY(LockForPublishing(session, changes));
  std::vector<std::size_t> order(changes.size());
  std::ranges::iota(order, 0);
  std::ranges::sort(order, {}, [&](std::size_t i) { return changes[i].base.id; });
  std::vector<Table> tables(changes.size());
  for (const std::size_t i : order) {
    tables[i].row = TRY(PointAtFile(context, session, changes[i]));
    tables[i].file = changes[i].file;
  }
  return tables;
}

/// The log of a registered table is client input, so only what lies in this table's locations, and
/// in no other's, is deleted.
void DeleteExpiredFiles(const Context& context, const Table& table,
                        std::vector<std::string> expired) {
  const auto is_own = [&](const std::string& text) -> Result<bool> {
    const storage::Location file = TRY(storage::Location::Parse(text));
    if (!text.contains(".metadata.json") || file == storage::Location::Parse(table.file.location)) {
      return false;
    }
    const auto owners =
        TRY(context.Read([&](Session& session) { return store::FindEnclosing(session, file); }));
    return !owners.empty() && std::ranges::all_of(owners, [&](const store::LocationRow& owner) {
      return owner.table_id == table.row.id;
    });
  };
  std::erase_if(expired, [&](const std::string& text) { return !is_own(text).value_or(false); });
  DiscardMetadataFiles(context.catalog, table.row.place.warehouse, expired);
}

/// No other table will ever have the folder that was generated for one that failed to be created.
Status RemoveUnusedFolder(const Context& context, const Change& change) {
  const std::optional<storage::Location>& folder = change.claim.generated();
  if (!folder || !folder->is_local()) return {};
  return TRY(OpenFiles(context.catalog, change.base.place.warehouse))->RemoveEmptyFolders(*folder);
}

}  // namespace

Result<Found> FindExisting(const Context& context, Session& session,
                           const TableIdentifier& identifier, Privilege privilege) {
  return WithPolicy(context, session, TRY(ResolveTable(context, session, identifier, privilege)));
}

Result<Found> FindRoomFor(const Context& context, Session& session,
                          const TableIdentifier& identifier, const store::Place& place) {
  return WithPolicy(context, session,
                    {.place = place,
                     .id = kNewTable,
                     .kind = identifier.kind,
                     .name = identifier.name,
                     .owner_id = context.caller.principal_id,
                     .is_protected = false,
                     .status = store::TableStatus::kLive,
                     .holds_name = true});
}

Result<Change> PrepareChange(const Context& context, const Found& found,
                             const iceberg::MetadataFile* base, iceberg::Committed next) {
  if (!next.metadata) return Change{found.row, *base, Change::File::kUnchanged};

  std::vector<std::string> locations = next.metadata->Locations();
  Claim::Purpose purpose = Claim::Purpose::kCreate;
  if (base != nullptr) {
    for (const std::string& known : base->metadata->Locations()) std::erase(locations, known);
    purpose = next.replaces ? Claim::Purpose::kReplace : Claim::Purpose::kOther;
  }
  Change change{.base = found.row, .expired_files = std::move(next.expired_files)};
  change.claim = TRY(Claim::Of(context.catalog, found.row.place.warehouse, locations, purpose));
  change.file.location = iceberg::NextMetadataLocation(
      *next.metadata, base != nullptr ? std::string_view(base->location) : "");
  change.file.metadata = std::move(next.metadata);
  change.file.guarded = found.policy.soft_delete && found.row.kind == Kind::kTable;
  if (base == nullptr) change.action = "create";
  return change;
}

Result<std::vector<Table>> Publish(const Context& context, std::span<const Change> changes) {
  if (changes.empty()) return {};
  const store::WarehouseRow& warehouse = changes.front().base.place.warehouse;
  TRY(CheckClaimsEarly(context, changes));

  // Files first, outside any lock, so that a crash leaves only a file that nothing points at.
  std::vector<std::string> written;
  auto tables = [&]() -> Result<std::vector<Table>> {
    for (const Change& change : changes) {
      if (change.state != Change::File::kNew) continue;
      TRY(WriteMetadataFile(context.catalog, warehouse, change.file));
      written.push_back(change.file.location);
    }
    return context.WriteOnce([&](Session& session) { return SwapAll(context, session, changes); });
  }();
  if (!tables) {
    if (!FailedWith(tables, kOutcomeUnknown)) {
      DiscardMetadataFiles(context.catalog, warehouse, written);
      for (const Change& change : changes) std::ignore = RemoveUnusedFolder(context, change);
    }
    return tables;
  }

  // The change is durable. Nothing from here on may fail the request.
  for (const auto& [table, change] : std::views::zip(*tables, changes)) {
    CacheMetadata(context.catalog, table);
    DeleteExpiredFiles(context, table, change.expired_files);
  }
  return tables;
}

Result<Table> Publish(const Context& context, const Change& change) {
  return std::move(TRY(Publish(context, std::span(&change, 1))).front());
}

}  // namespace lifeboat::catalog
