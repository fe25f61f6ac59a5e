#include "purge/file_purge.h"

#include <algorithm>

#include "base/make_way.h"
#include "purge/deleter.h"
#include "purge/inventory.h"

namespace lifeboat::purge {
namespace {

using store::PurgeCursor;
using store::PurgeStage;

/// Manifests name a file again each time that they are rewritten. To remember this many takes
/// 32 MB; one beyond them may be deleted, and counted, twice.
constexpr std::size_t kRememberedFilesMax = 2'000'000;

class FilePurge {
 public:
  FilePurge(Shift& shift, StoredTable table) : shift_(shift), table_(std::move(table)) {}

  Result<json::object> Run() {
    TRY(deleter_.Refresh());
    if (cursor_.stage < PurgeStage::kMetadata && !TRY(ReadTable())) {
      TRY(RemoveFolders());
      // It may be only that a volume is not mounted.
      return json::object{{"reason", "Its metadata file was missing, and no other file was found"}};
    }
    TRY(RunStage(PurgeStage::kSurvey, &FilePurge::Survey));
    TRY(RunStage(PurgeStage::kData, &FilePurge::DeleteData));
    TRY(RunStage(PurgeStage::kManifests, &FilePurge::DeleteManifests));
    TRY(RunStage(PurgeStage::kHistory, &FilePurge::DeleteHistory));
    TRY(RunStage(PurgeStage::kSweep, &FilePurge::Sweep));
    TRY(deleter_.Delete(metadata_location(), cursor_));
    TRY(deleter_.Drain());
    TRY(RemoveFolders());
    return DescribeWhatStays();
  }

 private:
  const std::string& metadata_location() const { return table_.row().pointer.metadata_location; }

  Status RunStage(PurgeStage stage, Status (FilePurge::*work)()) {
    if (cursor_.stage != stage) return {};
    TRY((this->*work)());
    TRY(deleter_.Drain());
    cursor_ = {static_cast<PurgeStage>(std::to_underlying(stage) + 1)};
    return {};
  }

  /// False if there is nothing left of the table.
  Result<bool> ReadTable() {
    Version version = TRY(table_.ReadVersion(metadata_location()));
    if (version.reading != Reading::kRead) {
      TRY(RequireNothingLeft(version.reading));
      return false;
    }
    files_ = std::move(version.files);
    if (files_.encrypted) {
      return Fail(kUnprocessable, "The table is encrypted, so its files cannot be listed");
    }
    if (cursor_.stage <= PurgeStage::kManifests) {
      manifests_ = TRY(ListManifests(table_, files_, shift_.stop()));
    }
    return true;
  }

  /// Only the metadata file says what the table owns, and whether its data may go. So the job can
  /// end without it only if nothing is left to decide on.
  Status RequireNothingLeft(Reading reading) const {
    if (reading == Reading::kMissing && TRY(CountFilesIn(table_.OutermostFolders())) == 0)
      return {};
    return Fail(kUnprocessable, "The metadata file {} {}, so the table's files cannot be listed",
                Mention(metadata_location()),
                reading == Reading::kMissing
                    ? "is missing"
                    : "is behind a symbolic link or outside the allowed locations");
  }

  Status Survey() {
    PathSet seen(kRememberedFilesMax);
    std::int64_t& total = shift_.progress().files_found;
    while (cursor_.item < std::ssize(manifests_)) {
      std::int64_t found = 1;
      TRY(table_.ReadManifest(manifests_[cursor_.item], [&](const iceberg::ManifestEntry& entry) {
        MakeWay();
        if (seen.Insert(entry.path)) ++found;
        return RequireRunning(shift_.stop());
      }));
      total += found;
      ++cursor_.item;
      TRY(shift_.Checkpoint());
    }
    total += std::ssize(ListHistory(files_)) + 1;
    return {};
  }

  Status DeleteData() {
    PathSet seen(kRememberedFilesMax);
    const PurgeCursor start = cursor_;
    for (PurgeCursor next = start; next.item < std::ssize(manifests_); ++next.item) {
      next.entry = 0;
      TRY(RequireRunning(shift_.stop()));
      TRY(table_.ReadManifest(manifests_[next.item], [&](const iceberg::ManifestEntry& entry) {
        MakeWay();
        ++next.entry;
        if (!seen.Insert(entry.path) || next <= start) return Status();
        if (files_.gc_enabled) return deleter_.Delete(entry.path, next);
        deleter_.Keep(entry.path, "the table has gc.enabled=false");
        return Status();
      }));
    }
    return {};
  }

  Status DeleteManifests() {
    for (PurgeCursor next = cursor_; next.item < std::ssize(manifests_);) {
      const Manifest& manifest = manifests_[next.item++];
      TRY(deleter_.Delete(manifest.path, next));
    }
    return {};
  }

  Status DeleteHistory() {
    // The sweep finds evicted metadata without reading it.
    if (!std::ranges::all_of(table_.folders(), [&](const auto& each) { return IsSwept(each); })) {
      for (const std::string& path : TRY(ListEvictedMetadata(table_, files_, shift_.stop()))) {
        TRY(deleter_.Delete(path, cursor_));
      }
      TRY(deleter_.Drain());
    }
    const std::vector<std::string> paths = ListHistory(files_);
    for (PurgeCursor next = cursor_; next.item < std::ssize(paths);) {
      const std::string& path = paths[next.item++];
      TRY(deleter_.Delete(path, next));
    }
    return {};
  }

  bool IsOursAlone(const StoredTable::Folder& folder) const {
    return folder.is_generated && !deleter_.shared().Overlaps(folder.location);
  }

  bool IsSwept(const StoredTable::Folder& folder) const {
    return files_.gc_enabled && IsOursAlone(folder);
  }

  Status Sweep() {
    for (const StoredTable::Folder& folder : table_.folders()) {
      if (!IsSwept(folder)) continue;
      TRY(table_.List(folder.location, [&](std::span<const Location> page) -> Status {
        for (const Location& file : page) TRY(deleter_.DeleteListed(file));
        return {};
      }));
    }
    return {};
  }

  Status RemoveFolders() {
    for (const StoredTable::Folder& folder : table_.folders()) {
      if (!IsOursAlone(folder)) continue;
      TRY(deleter_.RemoveEmptyFolders(folder.location));
    }
    return {};
  }

  Result<std::int64_t> CountFilesIn(std::span<const Location> folders) const {
    std::int64_t count = 0;
    for (const Location& folder : folders) {
      TRY(table_.List(folder, [&](std::span<const Location> page) {
        count += std::ssize(page);
        return RequireRunning(shift_.stop());
      }));
    }
    return count;
  }

  Result<json::object> DescribeWhatStays() const {
    const std::int64_t left = TRY(CountFilesIn(table_.OutermostFolders()));
    const store::PurgeProgress& progress = shift_.progress();
    if (left == 0 && progress.files_kept == 0) return json::object();
    return json::object{
        {"reason", progress.files_kept > 0 ? std::string_view(progress.first_kept)
                                           : "Its locations hold files that it does not name"},
        {"filesKept", progress.files_kept},
        {"filesInLocations", left}};
  }

  Shift& shift_;
  PurgeCursor& cursor_ = shift_.progress().cursor;
  const StoredTable table_;
  iceberg::TableFiles files_;
  std::vector<Manifest> manifests_;
  Deleter deleter_{shift_, table_};
};

}  // namespace

Result<json::object> PurgeFiles(Shift& shift) {
  const catalog::Assignment& assignment = shift.assignment();
  if (!assignment.job.delete_files) {
    return json::object{{"reason", "Neither the drop nor the purge asked to delete its files"}};
  }
  return FilePurge(shift, TRY(StoredTable::Open(shift.catalog(), assignment.table))).Run();
}

}  // namespace lifeboat::purge
