#include "catalog/tables/file_access.h"

#include <algorithm>
#include <cctype>
#include <ranges>

#include "catalog/tables/load.h"
#include "catalog/tables/publish.h"

namespace lifeboat::catalog {
namespace {

Result<std::vector<std::string>> RecordedLocations(const Context& context, Id table_id) {
  const auto rows =
      TRY(context.Read([&](Session& session) { return store::ListLocations(session, table_id); }));
  std::vector<std::string> locations;
  locations.reserve(rows.size());
  for (const store::LocationRow& row : rows) locations.push_back(row.location);
  return locations;
}

/// Ours have dashes; Trino's, at the end of the locations that it chooses, have none.
bool EndsInUuid(const storage::Location& folder) {
  constexpr std::ptrdiff_t kUuidDigits = 32;
  std::string text(folder.path());
  std::erase(text, '-');
  const auto is_digit = [](unsigned char c) { return std::isxdigit(c) != 0; };
  return std::ranges::find_if_not(text | std::views::reverse, is_digit) - text.rbegin() >=
         kUuidDigits;
}

}  // namespace

Result<std::optional<storage::Permit>> PermitFor(const Context& context, const Table& table) {
  if (!context.caller.Can(Privilege::kRead, TargetOf(table.row))) return std::nullopt;
  storage::Permit permit{.write = context.caller.Can(Privilege::kWrite, TargetOf(table.row))};
  const std::vector<std::string> locations = table.row.id == kNewTable
                                                 ? table.file.metadata->Locations()
                                                 : TRY(RecordedLocations(context, table.row.id));
  for (const std::string& text : locations) {
    storage::Location location = TRY(storage::Location::Parse(text));
    if (!location.is_local()) permit.folders.push_back(std::move(location));
  }
  if (permit.folders.empty()) return std::nullopt;
  return permit;
}

Result<storage::Permit> RequirePermit(const Context& context, const TableIdentifier& identifier) {
  store::TableRow row = TRY(FindTable(context, identifier, Privilege::kRead));
  auto permit = TRY(PermitFor(context, {.row = std::move(row)}));
  if (!permit) {
    return Fail(kInvalid, "{} is on local storage, which has no credentials",
                identifier.ToString());
  }
  return *std::move(permit);
}

Result<storage::Permit> RequireStagedPermit(const Context& context,
                                            const TableIdentifier& identifier,
                                            const std::string& location) {
  return context.Read([&](Session& session) -> Result<storage::Permit> {
    const auto ns = TRY(ResolveNamespace(context, session, identifier.ns, Privilege::kCreate));
    TRY(RequireFreeName(context, session, identifier));
    const Found found = TRY(FindRoomFor(context, session, identifier, ns.place));
    const Claim claim =
        TRY(Claim::Of(context.catalog, ns.place.warehouse, {&location, 1}, Claim::Purpose::kOther));
    TRY(claim.Check(context, session, found.row));
    return storage::Permit{claim.locations(), true};
  });
}

bool MayVend(const Table& table, const storage::Permit& permit) {
  const auto is_in_unique_folder = [&](const storage::Location& folder) {
    return std::ranges::any_of(permit.folders, [&](const storage::Location& above) {
      return above.Contains(folder) && EndsInUuid(above);
    });
  };
  return table.row.id != kNewTable || std::ranges::all_of(permit.folders, is_in_unique_folder);
}

}  // namespace lifeboat::catalog
