#include "catalog/lifecycle/drop.h"

#include <algorithm>

#include "catalog/events.h"
#include "catalog/idempotency.h"
#include "catalog/locks.h"
#include "catalog/tables/load.h"
#include "catalog/warehouses.h"
#include "store/holds.h"
#include "store/race.h"

namespace lifeboat::catalog {
namespace {

enum class Intent : std::uint8_t { kPlain, kPurge, kUnregister };

std::unexpected<Error> CannotDrop(const store::TableRow& table, std::string_view why) {
  return Fail(kConflict, "Cannot drop {}: {}", IdentifierOf(table).ToString(), why);
}

Status RequireUnprotected(const store::TableRow& table, std::span<const store::Ancestor> above) {
  if (table.is_protected) return CannotDrop(table, "it is protected. Lift the protection first");
  if (std::ranges::any_of(above, &store::Ancestor::is_protected)) {
    return CannotDrop(table, "a namespace above it is protected. Lift the protection first");
  }
  return {};
}

Status Retain(const Context& context, Session& session, const store::TableRow& table,
              const Policy& policy, Intent intent) {
  const store::DropTerms terms{
      .status = store::TableStatus::kRetained,
      .retention = policy.retention,
      .holds_name = !policy.release_names,
      .purge_files = intent == Intent::kPurge || (intent == Intent::kPlain && policy.always_purge),
      .deleted_by = context.caller.name};
  return store::InsertDeletion(session, table, terms);
}

/// The drop of an ordinary catalog. If files are to go, a hidden generation that has already
/// expired stays behind, so that one purge serves both modes and the locations stay taken until it
/// ends.
Status Discard(const Context& context, Session& session, const store::TableRow& table,
               Intent intent) {
  TRY(store::LockTable(session, table));
  TRY(RequireExpendable(session, table));
  if (intent != Intent::kPurge) return store::DeleteLiveTable(session, table.id);
  const store::DropTerms terms{.status = store::TableStatus::kDiscarded,
                               .retention = Duration::zero(),
                               .holds_name = false,
                               .purge_files = true,
                               .deleted_by = context.caller.name};
  return store::InsertDeletion(session, table, terms);
}

/// The row that has the name: in the live namespace or, if that was dropped too, in the hidden one.
Result<std::optional<store::TableRow>> FindHolderByPath(const Context& context, Session& session,
                                                        const TableIdentifier& identifier) {
  const std::string& path = identifier.ns.path();
  auto holder = TRY(store::FindNameHolder(session, context.warehouse, path, identifier.name));
  if (holder || TRY(store::FindLiveNamespace(session, context.warehouse, path))) return holder;
  auto generation = TRY(FindGeneration(context, session, identifier));
  if (!generation || !generation->table.holds_name) return std::nullopt;
  return std::move(generation->table);
}

/// With `version`, drops the table only if no commit has landed since. Returns whether its purge is
/// due at once.
Result<bool> DropLive(const Context& context, Session& session, const store::TableRow& table,
                      Intent intent, std::optional<std::int64_t> version = {}) {
  TRY(Require(context, Privilege::kDrop, table));
  const auto ancestors = TRY(LockLive(session, table.place.lineage));
  TRY(RequireUnprotected(table, ancestors));
  if (version) {
    TRY(store::LockTable(session, table));
    const store::TableRow locked = TRY(store::FindTable(session, table.id)).value();
    if (locked.pointer.version != version) return store::RaceLost();
    TRY(RequireUnprotected(locked, {}));
  }
  const Policy policy = context.catalog.options.policy.Beneath(ancestors);
  TRY(policy.soft_delete ? Retain(context, session, table, policy, intent)
                         : Discard(context, session, table, intent));
  TRY(RecordEvent(
      context, session, intent == Intent::kUnregister ? "unregister" : "drop", table,
      {{"retained", policy.soft_delete}, {"purgeRequested", intent == Intent::kPurge}}));
  return policy.soft_delete ? policy.retention == Duration::zero() : intent == Intent::kPurge;
}

}  // namespace

Status RequireExpendable(Session& session, const store::TableRow& table) {
  const auto ancestors = TRY(store::ReadAncestors(session, table.place.lineage));
  TRY(RequireUnprotected(TRY(store::FindTable(session, table.id)).value(), ancestors));
  if (TRY(store::IsTableHeld(session, table.id)) ||
      TRY(store::AnyNamespaceHeld(session, table.place.lineage))) {
    return CannotDrop(table, "it is under a hold, and would not be retained");
  }
  return {};
}

Result<bool> DropTable(const Context& context, const TableIdentifier& identifier,
                       bool purge_requested) {
  bool purge_due = false;
  const auto dropped = context.Write([&](Session& session) -> Result<bool> {
    const auto holder = TRY(FindHolderByPath(context, session, identifier));
    if (!holder || holder->kind != identifier.kind || !CanSee(context, *holder)) {
      TRY(ResolveWarehouse(context, session));
      return NoSuchTable(identifier);
    }
    if (holder->status != store::TableStatus::kLive) {
      TRY(Require(context, Privilege::kDrop, *holder));
      return false;
    }
    purge_due =
        TRY(DropLive(context, session, *holder, purge_requested ? Intent::kPurge : Intent::kPlain));
    return true;
  });
  if (purge_due) {
    Catalog& catalog = context.catalog;
    catalog.database.WhenDurable([&catalog] { catalog.purge_due.Notify(); });
  }
  return dropped;
}

Result<Table> UnregisterTable(const Context& context, const TableIdentifier& identifier) {
  return Context::Retrying([&]() -> Result<Table> {
    store::TableRow row = TRY(FindTable(context, identifier, Privilege::kDrop));
    iceberg::MetadataFile file = TRY(CurrentMetadata(context.catalog, row));
    TRY(context.WriteOnce([&](Session& session) -> Result<bool> {
      // No row may be left from which to answer a retry.
      if (context.request_key) {
        TRY(store::SetOutcomeNote(session, context.request_key->key, file.location));
      }
      return DropLive(context, session, row, Intent::kUnregister, row.pointer.version);
    }));
    return Table{std::move(row), std::move(file)};
  });
}

Result<Table> RecallUnregistered(const Context& context) {
  const std::string location = TRY(RecallOutcome(context)).value().note.value();
  const store::WarehouseRow warehouse = TRY(LoadWarehouse(context));
  Table table{};
  table.file = TRY(ReadMetadataFile(context.catalog, warehouse, Kind::kTable, location));
  return table;
}

}  // namespace lifeboat::catalog
