#pragma once

#include "purge/shared_files.h"
#include "purge/shift.h"

namespace lifeboat::purge {

/// Every delete of a purge goes through here. It gathers one round of files while the round before
/// is being deleted, and lets a round go only after the fence and the sharers have been checked.
/// The shift's progress moves when a whole round has succeeded.
class Deleter {
 public:
  Deleter(Shift& shift, const StoredTable& table)
      : shift_(shift), table_(table), shared_(shift.catalog(), shift.stop()) {}
  /// Waits for the deletes in flight.
  ~Deleter();

  /// Deletes the file that metadata calls `path`, if it is the table's own. `next` is where the job
  /// resumes once this file is gone.
  Status Delete(std::string_view path, const store::PurgeCursor& next);
  /// For a file that a listing of the table's own folder gave.
  Status DeleteListed(const Location& file);
  /// Counts a file that stays. `why` ends the sentence "... stays, because".
  void Keep(std::string_view path, std::string_view why);

  /// Returns when all that was given is done.
  Status Drain();

  Status RemoveEmptyFolders(const Location& folder);

  /// Checks the fence, and brings shared() up to date.
  Status Refresh();
  const SharedFiles& shared() const { return shared_; }

 private:
  struct Round {
    std::vector<Location> files;
    std::optional<store::PurgeCursor> next;
    std::int64_t kept = 0;
    std::string first_kept;

    void Keep(std::string_view path, std::string_view why);
  };

  Status Gather(Location file);
  Status StartRound();
  Status AwaitRound();

  Shift& shift_;
  const StoredTable& table_;
  const std::optional<Location> current_metadata_ =
      table_.Own(table_.row().pointer.metadata_location);
  SharedFiles shared_;
  Round gathering_;
  Round deleting_;
  std::vector<std::future<Result<std::vector<storage::FailedDelete>>>> batches_;
};

}  // namespace lifeboat::purge
