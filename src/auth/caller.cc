#include "auth/caller.h"

#include <algorithm>

#include "store/value.h"

namespace lifeboat::auth {
namespace {

using GrantMap = std::unordered_map<Id, Privileges>;

bool Granted(const GrantMap& grants, Id id, Privilege privilege) {
  const auto found = grants.find(id);
  return found != grants.end() && found->second.Has(privilege);
}

std::vector<Id> WhereGranted(const GrantMap& grants, Privilege privilege) {
  std::vector<Id> ids;
  for (const auto& [id, privileges] : grants) {
    if (privileges.Has(privilege)) ids.push_back(id);
  }
  return ids;
}

bool OwnsTable(const Caller& caller, const Target& target) {
  return target.table_owner && target.table_owner == caller.principal_id;
}

}  // namespace

bool Caller::Can(Privilege privilege, const Target& target) const {
  if (is_admin) return true;
  if (OwnsTable(*this, target) && Privileges::OfOwner().Has(privilege)) return true;
  if (target.table_id && Granted(on_tables, *target.table_id, privilege)) return true;
  return std::ranges::any_of(target.lineage,
                             [&](Id id) { return Granted(on_namespaces, id, privilege); });
}

bool Caller::Owns(const Target& target) const {
  return OwnsTable(*this, target) ||
         std::ranges::find_first_of(target.lineage, owned_namespaces) != target.lineage.end();
}

bool Caller::Manages(const Target& target) const {
  return Can(Privilege::kGovern, target) || Owns(target);
}

store::Reach Caller::ReachOf(Privilege privilege) const {
  if (is_admin) return {.everything = true};
  return {.namespaces = store::FormatIds(WhereGranted(on_namespaces, privilege)),
          .owner = Privileges::OfOwner().Has(privilege) ? principal_id : std::nullopt,
          .tables = {store::FormatIds(grantees), BitsOfThoseIncluding(privilege),
                     std::ssize(on_tables)}};
}

store::Reach Caller::ManagedReach() const {
  std::vector<Id> namespaces = WhereGranted(on_namespaces, Privilege::kGovern);
  namespaces.append_range(owned_namespaces);
  store::Reach reach = ReachOf(Privilege::kGovern);
  reach.namespaces = store::FormatIds(namespaces);
  reach.owner = principal_id;
  return reach;
}

}  // namespace lifeboat::auth
