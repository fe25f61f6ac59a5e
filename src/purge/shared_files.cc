#include "purge/shared_files.h"

#include <algorithm>

#include "purge/chore.h"

namespace lifeboat::purge {
namespace {

std::string_view LastSegment(std::string_view path) { return path.substr(path.rfind('/') + 1); }

/// A table that is itself being purged needs nothing that it can no longer name. In any other, a
/// file may be missing because a commit has just replaced it, so the job tries again.
Status RequireKnown(const catalog::Sharer& sharer, Reading reading, std::string_view path) {
  if (reading == Reading::kRead || sharer.purge_begun) return {};
  if (reading == Reading::kMissing) return Fail(kUnavailable, "{} is missing", Mention(path));
  return Fail(kUnprocessable, "{} lies outside its locations", Mention(path));
}

}  // namespace

Result<bool> SharedFiles::Learn(std::span<const catalog::Sharer> sharers) {
  bool changed = false;
  for (const catalog::Sharer& sharer : sharers) {
    locations_.insert_range(sharer.shared);
    const store::TableRow& row = sharer.table;
    const auto known = versions_.find(row.id);
    if (known != versions_.end() && known->second == row.pointer.version) continue;
    if (const Status learned = LearnTable(sharer); !learned) {
      return Fail(learned.error().kind,
                  "Cannot tell which files {} needs, which shares a location: {}",
                  catalog::IdentifierOf(row).ToString(), learned.error().message);
    }
    versions_[row.id] = row.pointer.version;
    changed = true;
  }
  return changed;
}

bool SharedFiles::IsReached(const Location& file) const {
  return !versions_.empty() &&
         (reached_.Contains(file.str()) || reached_names_.Contains(LastSegment(file.str())));
}

bool SharedFiles::Overlaps(const Location& location) const {
  return std::ranges::any_of(locations_, [&](const Location& shared) {
    return shared.Contains(location) || location.Contains(shared);
  });
}

Status SharedFiles::LearnTable(const catalog::Sharer& sharer) {
  Result<StoredTable> opened = StoredTable::Open(catalog_, sharer.table);
  if (FailedWith(opened, kNotFound)) return {};
  const StoredTable table = TRY(std::move(opened));
  const std::string& current = sharer.table.pointer.metadata_location;
  const auto [reading, files] = TRY(table.ReadVersion(current));
  TRY(RequireKnown(sharer, reading, current));
  if (files.encrypted) return Fail(kUnprocessable, "It is encrypted");
  Spare(table, current);
  for (const std::string& path : files.previous_metadata) Spare(table, path);
  for (const std::string& path : files.statistics) Spare(table, path);
  for (const auto& snapshot : files.snapshots) TRY(LearnSnapshot(table, sharer, snapshot));
  return {};
}

Status SharedFiles::LearnSnapshot(const StoredTable& table, const catalog::Sharer& sharer,
                                  const iceberg::SnapshotFiles& snapshot) {
  // By table, since one may be able to read what another cannot.
  const auto is_new = [&](const std::string& path) {
    Spare(table, path);
    return opened_.Insert(fmt::format("{} {}", sharer.table.id, path));
  };
  const auto spare_entry = [&](const iceberg::ManifestEntry& entry) {
    Spare(table, entry.path);
    return RequireRunning(stop_);
  };
  const auto learn_manifest = [&](const Manifest& manifest) -> Status {
    if (!is_new(manifest.path)) return RequireRunning(stop_);
    return RequireKnown(sharer, TRY(table.ReadManifest(manifest, spare_entry)), manifest.path);
  };
  if (!snapshot.manifest_list.empty() && !is_new(snapshot.manifest_list)) return {};
  return RequireKnown(sharer, TRY(table.ReadSnapshot(snapshot, learn_manifest)),
                      snapshot.manifest_list);
}

void SharedFiles::Spare(const StoredTable& table, std::string_view path) {
  if (const std::optional<Location> file = table.Own(path)) {
    reached_.Insert(file->str());
  } else {
    reached_names_.Insert(LastSegment(path));
  }
}

}  // namespace lifeboat::purge
