#include "catalog/locks.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "store/race.h"

namespace lifeboat::catalog {
namespace {

using store::Ancestor;
using store::LockMode;

/// Locks `ids`, and checks that all of them exist and are `hidden` or not.
Result<std::vector<Ancestor>> LockAs(store::Session& session, std::span<const Id> ids, bool hidden,
                                     LockMode mode) {
  std::vector<Ancestor> locked = TRY(store::LockAncestors(session, ids, mode));
  const auto as_expected = std::ranges::count(locked, hidden, &Ancestor::hidden);
  if (as_expected != std::ssize(std::set(std::from_range, ids))) return store::RaceLost();
  return locked;
}

}  // namespace

Result<std::vector<Ancestor>> LockLive(store::Session& session, std::span<const Id> ids) {
  return LockAs(session, ids, false, LockMode::kShared);
}

Result<std::vector<Ancestor>> LockExclusively(store::Session& session, const store::Place& place) {
  const std::span lineage(place.lineage);
  std::vector<Ancestor> locked = TRY(LockLive(session, lineage.first(lineage.size() - 1)));
  locked.push_back(TRY(LockAs(session, lineage.last(1), false, LockMode::kExclusive)).front());
  return locked;
}

Result<std::vector<Ancestor>> LockLiveOrHidden(store::Session& session, std::span<const Id> ids) {
  std::vector<Ancestor> rows = TRY(store::ReadAncestors(session, ids));
  if (std::ranges::none_of(rows, &Ancestor::hidden)) return LockLive(session, ids);
  if (rows.size() != std::set(std::from_range, ids).size()) return store::RaceLost();
  for (Ancestor& row : rows) {
    const LockMode mode = row.hidden ? LockMode::kExclusive : LockMode::kShared;
    row = TRY(LockAs(session, std::span(&row.namespace_id, 1), row.hidden, mode)).front();
  }
  return rows;
}

std::vector<Ancestor> AncestorsOf(const store::Place& place, std::span<const Ancestor> locked) {
  std::vector<Ancestor> ancestors;
  std::ranges::copy_if(locked, std::back_inserter(ancestors), [&](const Ancestor& each) {
    return std::ranges::binary_search(place.lineage, each.namespace_id);
  });
  return ancestors;
}

Status RemoveEmptyHidden(store::Session& session, std::span<const Ancestor> lineage) {
  for (const Ancestor& each : std::views::reverse(lineage)) {
    if (!each.hidden || TRY(store::FindChildren(session, each.namespace_id)).any) break;
    TRY(store::DeleteNamespace(session, each.namespace_id));
  }
  return {};
}

std::vector<Id> BothLineages(const store::Place& a, const store::Place& b) {
  std::vector<Id> ids;
  std::ranges::set_union(a.lineage, b.lineage, std::back_inserter(ids));
  return ids;
}

}  // namespace lifeboat::catalog
