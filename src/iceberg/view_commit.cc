#include <ranges>

#include "iceberg/commit_steps.h"
#include "iceberg/view_metadata.h"

namespace lifeboat::iceberg {
namespace {

constexpr int kViewHistorySizeDefault = 10;
constexpr int kFirstViewVersionId = 1;

/// Makes the next version of a view's metadata.
class ViewBuilder {
 public:
  /// `base` has no versions if the view is new. It outlives the builder.
  ViewBuilder(const ViewMetadata& base, Timestamp now) : base_(base), now_(now), view_(base) {}
  ViewBuilder(const ViewBuilder&) = delete;
  ViewBuilder& operator=(const ViewBuilder&) = delete;

  std::string& uuid() { return view_.head.uuid; }
  std::string& location() { return view_.head.location; }
  PropertyEditor& properties() { return properties_; }

  /// Adds the member "schema".
  Status AddSchema(const json::object& owner) {
    const json::object& schema = *TRY(Field<const json::object*>(owner, "schema"));
    TRY(schemas_.Add(TRY(ReadSchema(schema, Origin::kRequest))));
    return {};
  }

  Status AddVersion(const json::object& object, int schema_id, int id_min) {
    const Schema* schema = TRY(schemas_.Resolve(schema_id));
    ViewVersion version = TRY(ReadViewVersion(object, schema->id, Origin::kRequest));
    const std::size_t count = view_.versions.size();
    const int id = TRY(versions_.Add(std::move(version), std::max(id_min, kFirstViewVersionId)));
    if (view_.versions.size() > count) added_.insert(id);
    return {};
  }

  Status SetCurrentVersion(int id) {
    const ViewVersion* version = TRY(versions_.Resolve(id));
    TRY(schemas_.Resolve(version->schema_id));  // An old version of a registered view may lack it.
    view_.head.current_version_id = version->id;
    return {};
  }

  Result<Committed> Finish() && {
    if (!properties_.Finish() && !schemas_.changed() && !versions_.changed() &&
        view_.head == base_.head) {
      return Committed{};
    }
    if (view_.head.current_version_id != base_.head.current_version_id) {
      TRY(CheckDialects());
      const ViewVersion& current = view_.version();
      const auto time = added_.contains(current.id) ? current.timestamp_ms : ToMillis(now_);
      view_.version_log.push_back(Share(MakeVersionLogEntry(time, current.id)));
    }
    ExpireVersions();
    return Committed{.metadata = Share(std::move(view_))};
  }

 private:
  Status CheckDialects() const {
    if (base_.versions.empty() || view_.properties->Flag(kDropDialectAllowed, false)) return {};
    const ViewVersion& current = view_.version();
    for (const std::string& dialect : base_.version().dialects) {
      if (!current.dialects.contains(dialect)) {
        return Fail(kIllegalArgument,
                    "Cannot replace view due to loss of view dialects ({}=false): {} is missing",
                    kDropDialectAllowed, Quoted(dialect));
      }
    }
    return {};
  }

  /// Keeps the current version, those just added, and then the newest up to the history size.
  void ExpireVersions() {
    const std::size_t size = view_.properties->Count(kViewHistorySize, kViewHistorySizeDefault);
    if (view_.versions.size() <= size) return;
    std::set<int> kept = added_;
    kept.insert(view_.head.current_version_id);
    std::set<int, std::greater<>> newest_first;
    for (const auto& version : view_.versions) newest_first.insert(version->id);
    for (const int id : newest_first) {
      if (kept.size() < size) kept.insert(id);
    }
    std::erase_if(view_.versions, [&](const auto& version) { return !kept.contains(version->id); });
    auto& log = view_.version_log;
    const auto gap = std::ranges::find_if(log | std::views::reverse, [&](const auto& entry) {
      return !kept.contains(entry->version_id);
    });
    log.erase(log.begin(), gap.base());
  }

  const ViewMetadata& base_;
  const Timestamp now_;
  ViewMetadata view_;
  PropertyEditor properties_{Kind::kView, view_.properties};
  DefinitionEditor<Schema> schemas_{view_.schemas};
  DefinitionEditor<ViewVersion> versions_{view_.versions};
  std::set<int> added_;
};

Status AssertViewUuid(ViewBuilder& view, const json::object& requirement) {
  const auto uuid = TRY(Field<std::string_view>(requirement, "uuid"));
  if (EqualsIgnoringCase(uuid, view.uuid())) return {};
  return Fail(kCommitConflict, "Requirement failed: view UUID does not match: expected {} != {}",
              Quoted(uuid), Quoted(view.uuid()));
}

Status OnUpgradeFormatVersion(ViewBuilder& /*view*/, const json::object& update) {
  return CheckViewFormatVersion(update);
}

Status OnAddSchema(ViewBuilder& view, const json::object& update) { return view.AddSchema(update); }

Status OnAddViewVersion(ViewBuilder& view, const json::object& update) {
  const json::object& version = *TRY(Field<const json::object*>(update, "view-version"));
  const int schema_id = TRY(Field<int>(version, "schema-id"));
  return view.AddVersion(version, schema_id, TRY(FieldOr<int>(version, ViewVersion::kIdKey)));
}

Status OnSetCurrentViewVersion(ViewBuilder& view, const json::object& update) {
  return view.SetCurrentVersion(TRY(Field<int>(update, "view-version-id")));
}

constexpr StepKind<ViewBuilder> kViewRequirements[] = {{"assert-view-uuid", AssertViewUuid}};

constexpr StepKind<ViewBuilder> kViewUpdates[] = {
    {"assign-uuid", OnAssignUuid},
    {"upgrade-format-version", OnUpgradeFormatVersion},
    {"set-location", OnSetLocation},
    {"set-properties", OnSetProperties},
    {"remove-properties", OnRemoveProperties},
    {"add-schema", OnAddSchema},
    {"add-view-version", OnAddViewVersion},
    {"set-current-view-version", OnSetCurrentViewVersion},
};

Result<Steps<ViewBuilder>> ReadViewSteps(const json::object& request) {
  Steps<ViewBuilder> steps;
  if (HasField(request, "requirements")) {
    TRY(ReadSteps<ViewBuilder>(request, "requirements", "type", kViewRequirements, steps));
  }
  TRY(ReadSteps<ViewBuilder>(request, "updates", "action", kViewUpdates, steps));
  return steps;
}

}  // namespace

Result<MetadataPtr> CreateView(const json::object& request, std::string uuid, std::string location,
                               Timestamp now) {
  ViewMetadata empty;
  empty.head = {std::move(uuid), std::move(location)};
  ViewBuilder view(empty, now);
  TRY(view.properties().Set(TRY(FieldOr<Properties>(request, "properties"))));
  TRY(view.AddSchema(request));
  const json::object& version = *TRY(Field<const json::object*>(request, "view-version"));
  TRY(view.AddVersion(version, kLastAdded, kFirstViewVersionId));
  TRY(view.SetCurrentVersion(kLastAdded));
  return TRY(std::move(view).Finish()).metadata;
}

Status InspectViewCommit(const json::object& request) {
  TRY(ReadViewSteps(request));
  return {};
}

Result<Committed> ApplyViewCommit(const MetadataFile& base, const json::object& request,
                                  Timestamp now) {
  const auto steps = TRY(ReadViewSteps(request));
  return RunSteps(steps, ViewBuilder(*AsView(*base.metadata), now));
}

}  // namespace lifeboat::iceberg
