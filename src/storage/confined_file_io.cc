#include "storage/confined_file_io.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "base/text.h"

namespace lifeboat::storage {
namespace {

class ConfinedFileIO final : public FileIO {
 public:
  explicit ConfinedFileIO(std::vector<Mount> mounts) : mounts_(std::move(mounts)) {
    std::ranges::sort(mounts_, {}, &Mount::root);  // A folder sorts before what it contains.
  }

  Result<std::string> Read(const Location& file, std::size_t bytes_max) override {
    return TRY(Find(file))->Read(file, bytes_max);
  }

  Result<bool> Exists(const Location& file) override { return TRY(Find(file))->Exists(file); }

  Status Create(const Location& file, std::string_view bytes) override {
    return TRY(Find(file))->Create(file, bytes);
  }

  Status Replace(const Location& file, std::string_view bytes) override {
    return TRY(Find(file))->Replace(file, bytes);
  }

  Status MakeFolder(const Location& folder) override {
    return TRY(Find(folder))->MakeFolder(folder);
  }

  Result<std::vector<FailedDelete>> Delete(std::span<const Location> files) override {
    std::vector<FailedDelete> remaining;
    std::map<FileIO*, std::vector<Location>> shares;
    for (const Location& file : files) {
      if (const Result<FileIO*> found = Find(file)) {
        shares[*found].push_back(file);
      } else {
        remaining.push_back({file, found.error().message, found.error().kind});
      }
    }
    for (const auto& [io, share] : shares) {
      std::vector<FailedDelete> failed = TRY(io->Delete(share));
      remaining.append_range(failed | std::views::as_rvalue);
    }
    return remaining;
  }

  Status List(const Location& folder, const PageVisitor& visit) override {
    return TRY(Find(folder))->List(folder, visit);
  }

  Status RemoveEmptyFolders(const Location& folder) override {
    return TRY(Find(folder))->RemoveEmptyFolders(folder);
  }

 private:
  Result<FileIO*> Find(const Location& location) const {
    for (const Mount& mount : mounts_) {
      if (mount.root.Contains(location)) return mount.files.get();
    }
    return Fail(kForbidden, "{} is outside the allowed locations", Quoted(location.str()));
  }

  std::vector<Mount> mounts_;
};

}  // namespace

std::shared_ptr<FileIO> Confine(std::vector<Mount> mounts) {
  return std::make_shared<ConfinedFileIO>(std::move(mounts));
}

}  // namespace lifeboat::storage
