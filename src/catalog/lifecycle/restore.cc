#include "catalog/lifecycle/restore.h"

#include <algorithm>

#include "catalog/events.h"
#include "catalog/locks.h"
#include "catalog/tables/move.h"
#include "store/grants.h"
#include "store/locations.h"
#include "store/race.h"
#include "store/rules_version.h"

namespace lifeboat::catalog {
namespace {

/// Whether `nearest` is still one of the table's own ancestors, rather than a namesake.
bool IsOwnAncestor(const store::TableRow& table, const store::Place& nearest) {
  return std::ranges::binary_search(table.place.lineage, nearest.namespace_id);
}

/// Makes a live copy of a hidden namespace beneath `parent`, a namesake of its old parent. The
/// original stays where it is, so that the new parent's owners gain no right to its other tables.
Result<store::Place> CopyNamespace(Session& session, const store::Ancestor& hidden,
                                   const store::Place& parent) {
  const store::NamespaceRow old = TRY(store::FindNamespace(session, hidden.namespace_id)).value();
  store::Place copy =
      TRY(store::InsertNamespace(session, parent, old.place.path, old.properties, old.owner_id));
  TRY(store::SetPolicyOverrides(session, copy.namespace_id, hidden.overrides));
  TRY(store::CopyNamespaceGrants(session, hidden.namespace_id, copy.namespace_id));
  return copy;
}

/// Brings back `hidden`, the levels of the table's lineage beneath `nearest`, and returns the last.
Result<store::Place> BringBack(const Context& context, Session& session,
                               const store::TableRow& table, const store::Place& nearest,
                               std::span<const store::Ancestor> hidden) {
  const bool own = IsOwnAncestor(table, nearest);
  store::Place place = nearest;
  for (const store::Ancestor& level : hidden) {
    if (!level.hidden) return store::RaceLost();
    if (own) {
      TRY(store::ReviveNamespace(session, level.namespace_id));
      place = TRY(store::FindNamespace(session, level.namespace_id)).value().place;
    } else {
      place = TRY(CopyNamespace(session, level, place));
    }
    TRY(RecordEvent(context, session, "undrop", place));
  }
  return place;
}

}  // namespace

Result<Landing> PlanLanding(const Context& context, Session& session, const store::TableRow& table,
                            const std::optional<TableIdentifier>& destination) {
  const TableIdentifier own = IdentifierOf(table);
  TableIdentifier identifier = destination.value_or(own);
  identifier.kind = own.kind;
  store::Place nearest = TRY(ResolveNearest(context, session, identifier.ns)).place;

  // The message must not tell whether a namespace that the caller cannot see exists.
  const bool stays = identifier.ns == own.ns && IsOwnAncestor(table, nearest);
  if ((!stays || identifier.name != own.name) &&
      !context.caller.Can(Privilege::kCreate, TargetOf(stays ? table.place : nearest))) {
    return Fail(kForbidden, "{} lacks the create privilege on namespace {}", context.caller.name,
                identifier.ns.ToString());
  }
  if (identifier.ns != own.ns && nearest.path != identifier.ns.path()) {
    return NoSuchNamespace(identifier.ns);
  }
  if (!stays) {
    const auto ancestors = TRY(store::ReadAncestors(session, BothLineages(table.place, nearest)));
    TRY(RequireSafeMove(context, session, table, nearest, ancestors));
  }
  const bool reserved = stays && table.holds_name && identifier.name == own.name;
  if (reserved) return Landing{std::move(identifier), std::move(nearest), stays};
  const auto name_taken = [&](Kind holder) {
    return fmt::format("Cannot undrop {}. {}. Restore it under another name", own.ToString(),
                       AlreadyExistsText(identifier, holder));
  };
  TRY(RequireFreeName(context, session, identifier, table.id, name_taken));
  if (stays && nearest.path != identifier.ns.path()) {
    // The namespace will come back, and with it the names that are reserved there.
    const auto holder =
        TRY(store::FindNameHolder(session, table.place.namespace_id, identifier.name));
    if (holder && holder->id != table.id) {
      return Fail(kAlreadyExists, "{}", name_taken(holder->kind));
    }
  }
  return Landing{std::move(identifier), std::move(nearest), stays};
}

Result<store::TableRow> Restore(const Context& context, Session& session,
                                const Restoration& restoration) {
  const store::TableRow& table = restoration.deletion.table;
  const auto& [identifier, nearest, stays] = restoration.landing;

  const std::vector<Id> levels = BothLineages(table.place, nearest);
  const bool all_were_live = nearest.namespace_id == table.place.namespace_id;
  const auto locked =
      TRY(all_were_live ? LockLive(session, levels) : LockLiveOrHidden(session, levels));
  if (AncestorsOf(nearest, locked).back().hidden) return store::RaceLost();
  TRY(store::LockLocations(session, restoration.locations));
  const auto deletion = TRY(store::LockDeletion(session, restoration.deletion.id));
  if (!deletion) {
    return Fail(kConflict, "Another request has just restored or purged {}",
                IdentifierOf(table).ToString());
  }
  TRY(restoration.check(*deletion));

  const std::vector<store::Ancestor> lineage = AncestorsOf(table.place, locked);
  const bool namespace_gone = nearest.path != identifier.ns.path();

  if (!stays) TRY(RequireSafeMove(context, session, table, nearest, locked));

  store::TableRow restored = deletion->table;
  restored.place = nearest;
  if (namespace_gone) {
    restored.place = TRY(BringBack(context, session, table, nearest,
                                   std::span(lineage).subspan(nearest.lineage.size())));
  }
  restored.name = identifier.name;
  restored.status = store::TableStatus::kLive;
  restored.holds_name = true;
  const bool moved = !stays || restored.name != table.name;
  if (moved) restored.pointer.version = NewVersion();
  if (restoration.pointer) restored.pointer = *restoration.pointer;
  TRY(store::Restore(session, *deletion, restored));

  json::object details;
  if (moved) details["to"] = identifier.ToJson();
  TRY(RecordEvent(context, session, "undrop", table, details));
  if (!stays) TRY(RemoveEmptyHidden(session, lineage));
  if (!stays && namespace_gone) TRY(store::BumpRulesVersion(session));
  return restored;
}

void WitnessRestore(const Context& context, const store::Deletion& deletion) {
  if (deletion.purge_files) {
    context.catalog.markers.Witness(deletion.table.place.warehouse.storage_root);
  }
}

}  // namespace lifeboat::catalog
