#include "purge/deleter.h"

#include <algorithm>
#include <array>

namespace lifeboat::purge {
namespace {

using store::PurgeStage;

/// As many as one request to S3 deletes.
constexpr std::size_t kBatchFiles = 1000;
/// Also the most that a worker can still delete once it should have stopped.
constexpr std::size_t kRoundFiles = kBatchFiles * kParallelDeletes;
/// A sharer that commits faster than it can be read must not hold up the purge for ever.
constexpr int kRefreshesMax = 3;

}  // namespace

Deleter::~Deleter() {
  for (const auto& batch : batches_) {
    if (batch.valid()) batch.wait();
  }
}

void Deleter::Round::Keep(std::string_view path, std::string_view why) {
  if (kept++ == 0) first_kept = fmt::format("{} stays, because {}", Mention(path), why);
}

void Deleter::Keep(std::string_view path, std::string_view why) { gathering_.Keep(path, why); }

Status Deleter::Delete(std::string_view path, const store::PurgeCursor& next) {
  gathering_.next = next;
  if (std::optional<Location> file = table_.Own(path)) return Gather(*std::move(file));
  Keep(path, "it is not within the table's own locations");
  return RequireRunning(shift_.stop());
}

Status Deleter::DeleteListed(const Location& file) { return Gather(file); }

Status Deleter::Gather(Location file) {
  // Without it no job could resume, so it waits for the last stage, whatever else names it.
  if (file == current_metadata_ && shift_.progress().cursor.stage != PurgeStage::kMetadata) {
    return {};
  }
  gathering_.files.push_back(std::move(file));
  return gathering_.files.size() < kRoundFiles ? Status() : StartRound();
}

Status Deleter::Drain() {
  TRY(StartRound());
  return AwaitRound();
}

Status Deleter::RemoveEmptyFolders(const Location& folder) {
  TRY(Refresh());
  const auto remove = [&] { return table_.files().RemoveEmptyFolders(folder); };
  // To free a folder that was large waits for the disk. So several walk the tree at once, and each
  // passes over what another has removed. They may trip each other: only the last walk counts.
  if (folder.is_local() && std::cmp_greater(shift_.progress().files_deleted, kRoundFiles)) {
    std::array<std::future<Status>, kParallelDeletes> walks;
    for (auto& walk : walks) walk = shift_.crew().StartDeleting(remove);
    for (const auto& walk : walks) walk.wait();
  }
  const Status removed = remove();
  return FailedWith(removed, kForbidden) ? Status() : removed;
}

Status Deleter::Refresh() {
  // Reading a sharer takes time, in which it may commit again or the lease may be lost.
  for (int refreshes = 0;; ++refreshes) {
    const std::vector<catalog::Sharer> sharers = TRY(shift_.CheckFence());
    if (!TRY(shared_.Learn(sharers)) || refreshes == kRefreshesMax) return {};
  }
}

Status Deleter::StartRound() {
  TRY(AwaitRound());
  deleting_ = std::exchange(gathering_, {});
  if (deleting_.files.empty()) return {};
  TRY(shift_.Checkpoint());
  TRY(Refresh());

  const bool sweeping = shift_.progress().cursor.stage == PurgeStage::kSweep;
  std::erase_if(deleting_.files, [&](const Location& file) {
    const bool spared = shared_.IsReached(file) || (sweeping && shared_.Overlaps(file));
    if (spared) deleting_.Keep(file.str(), "a table that shares its location needs it");
    return spared;
  });
  for (std::span<const Location> rest = deleting_.files; !rest.empty();) {
    const std::span batch = rest.first(std::min(rest.size(), kBatchFiles));
    rest = rest.subspan(batch.size());
    batches_.push_back(
        shift_.crew().StartDeleting([this, batch] { return table_.files().Delete(batch); }));
  }
  return {};
}

Status Deleter::AwaitRound() {
  std::int64_t deleted = std::ssize(deleting_.files);
  for (auto& batch : batches_) {
    const auto remaining = batch.get();
    if (!remaining) return Fail(kUnavailable, "{}", remaining.error().message);
    for (const storage::FailedDelete& failed : *remaining) {
      if (failed.kind != kForbidden) return Fail(kUnavailable, "{}", failed.reason);
      deleting_.Keep(failed.file.str(), fmt::format("storage refused: {}", failed.reason));
      --deleted;
    }
  }
  batches_.clear();

  const Round done = std::exchange(deleting_, {});
  store::PurgeProgress& progress = shift_.progress();
  progress.cursor = done.next.value_or(progress.cursor);
  progress.files_deleted += deleted;
  progress.files_kept += done.kept;
  if (progress.first_kept.empty()) progress.first_kept = done.first_kept;
  return {};
}

}  // namespace lifeboat::purge
