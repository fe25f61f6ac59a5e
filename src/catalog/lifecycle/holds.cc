#include "catalog/lifecycle/holds.h"

#include <ranges>

#include "catalog/events.h"
#include "catalog/locks.h"
#include "catalog/purge/purge_jobs.h"
#include "store/race.h"

namespace lifeboat::catalog {
namespace {

Status RecordHoldEvent(const Context& context, Session& session, std::string_view action,
                       const store::Hold& hold) {
  const json::object details{{"holdId", hold.id}, {"reason", hold.reason}};
  if (!hold.table_id) {
    return RecordEvent(context, session, action, hold.place, details, Audience::kGovernors);
  }
  const auto table = TRY(store::FindTable(session, *hold.table_id));
  if (!table) return store::RaceLost();
  return RecordEvent(context, session, action, *table, details, Audience::kGovernors);
}

/// What it lies on is locked against a claim, so the jobs found here are all that there will be.
Result<PlacedHold> PlaceHold(const Context& context, Session& session, const store::Place& place,
                             std::optional<Id> table_id, std::string_view reason) {
  PlacedHold placed;
  placed.hold =
      TRY(store::InsertHold(session, place.namespace_id, table_id, reason, context.caller.name));
  placed.purges_under_way =
      TRY(store::ListJobsUnderWay(session, JobReaderOf(context), place.namespace_id, table_id));
  TRY(RecordHoldEvent(context, session, "hold", placed.hold));
  return placed;
}

/// Fails with kRaceLost unless the table is still as live or as retained as it was.
Status LockForHold(Session& session, const store::TableRow& table) {
  TRY(LockLiveOrHidden(session, table.place.lineage));
  if (table.status != store::TableStatus::kLive) {
    const auto deletion = TRY(store::FindDeletionOfTable(session, table.id));
    if (!deletion || !TRY(store::LockDeletion(session, deletion->id))) return store::RaceLost();
  }
  return store::LockTable(session, table);
}

/// The live namespace, then the dropped ones of its path that the caller may govern: lists show the
/// retained tables of all of them under that one path.
Result<std::vector<store::Place>> LockNamespacesAt(const Context& context, Session& session,
                                                   const Namespace& ns) {
  auto places = TRY(store::ListHiddenNamespaces(session, context.warehouse, ns.path()));
  std::erase_if(places, [&](const store::Place& hidden) {
    return !context.caller.Can(Privilege::kGovern, TargetOf(hidden)) ||
           !context.caller.Can(Privilege::kRestore, TargetOf(hidden));
  });
  for (const store::Place& hidden : places) {
    if (!TRY(LockLiveOrHidden(session, hidden.lineage)).back().hidden) return store::RaceLost();
  }
  auto live = ResolveNamespace(context, session, ns, Privilege::kGovern);
  if (FailedWith(live, kNoSuchNamespace) && !places.empty()) return places;
  places.insert(places.begin(), TRY(std::move(live)).place);
  TRY(LockExclusively(session, places.front()));
  return places;
}

Result<PlacedHold> Witnessed(const Context& context, PlacedHold placed) {
  context.catalog.markers.Witness(placed.hold.place.warehouse.storage_root);
  return placed;
}

Result<std::vector<store::Hold>> VisibleHolds(const Context& context, Session& session,
                                              const store::HoldFilter& filter,
                                              const PageRequest& page) {
  const store::WarehouseRow warehouse = TRY(ResolveWarehouse(context, session));
  return store::ListHolds(session, warehouse.id, context.caller.ReachOf(Privilege::kGovern),
                          context.caller.ReachOf(Privilege::kRestore), filter, page.after,
                          page.limit());
}

}  // namespace

Result<PlacedHold> HoldNamespace(const Context& context, const Namespace& ns,
                                 std::string_view reason) {
  const auto hold = [&](Session& session) -> Result<PlacedHold> {
    const std::vector<store::Place> places = TRY(LockNamespacesAt(context, session, ns));
    PlacedHold placed = TRY(PlaceHold(context, session, places.front(), std::nullopt, reason));
    for (int part = 1; part < std::ssize(places); ++part) {
      const Id id = places[part].namespace_id;
      TRY(store::ExtendHold(session, placed.hold.id, part, id));
      placed.purges_under_way.append_range(
          TRY(store::ListJobsUnderWay(session, JobReaderOf(context), id, {})) |
          std::views::as_rvalue);
    }
    return placed;
  };
  return Witnessed(context, TRY(context.Write(hold)));
}

Result<PlacedHold> HoldTable(const Context& context, const Selector& selector,
                             std::string_view reason) {
  const auto hold = [&](Session& session) -> Result<PlacedHold> {
    const store::TableRow table = TRY(SelectLiveOrRetained(context, session, selector));
    TRY(Require(context, Privilege::kGovern, table));
    TRY(LockForHold(session, table));
    return PlaceHold(context, session, table.place, table.id, reason);
  };
  return Witnessed(context, TRY(context.Write(hold)));
}

Result<Page<store::Hold>> ListHolds(const Context& context, const store::HoldFilter& filter,
                                    const PageRequest& page) {
  return context.Read([&](Session& session) -> Result<Page<store::Hold>> {
    return MakePage(TRY(VisibleHolds(context, session, filter, page)), page,
                    [](const store::Hold& hold) { return hold.id; });
  });
}

Status ReleaseHold(const Context& context, const std::string& hold_id) {
  TRY(context.Write([&](Session& session) -> Status {
    const auto holds = TRY(VisibleHolds(context, session, {.hold_id = hold_id}, {}));
    if (holds.empty() || !TRY(store::DeleteHold(session, hold_id))) {
      return Fail(kNotFound, "Hold does not exist: {}", Quoted(hold_id));
    }
    return RecordHoldEvent(context, session, "release-hold", holds.front());
  }));
  context.catalog.purge_due.Notify();
  return {};
}

}  // namespace lifeboat::catalog
