#include "api/deletion_request.h"
#include "api/routes.h"
#include "api/table_response.h"
#include "catalog/lifecycle/drop.h"
#include "catalog/tables/create.h"
#include "catalog/tables/list.h"
#include "catalog/tables/move.h"
#include "catalog/tables/register.h"

namespace lifeboat::api {
namespace {

using catalog::TableIdentifier;
using iceberg::Kind;

/// The route's namespace, with the `name` of the body.
Result<TableIdentifier> NamedInBody(const Call& call, const json::object& body) {
  catalog::Namespace ns = TRY(call.Namespace());
  std::string name = TRY(Field<std::string>(body, "name"));
  TRY(catalog::CheckName(name, catalog::NounOf(call.kind())));
  return TableIdentifier{call.kind(), std::move(ns), std::move(name)};
}

Result<bool> AsksForDeletion(const Call& call) {
  const bool deleted = TRY(call.Flag("deleted"));
  if (!deleted && call.Query("deletionId")) return Fail(kInvalid, "deletionId needs deleted=true");
  return deleted;
}

Reply LoadTable(const Call& call) {
  return TRY(AsksForDeletion(call)) ? DeletionReply(call) : LoadReply(call);
}

Reply TableExists(const Call& call) {
  if (TRY(AsksForDeletion(call))) {
    TRY(DeletionReply(call));
  } else {
    TRY(catalog::FindTable(call.context, TRY(call.Table()), auth::Privilege::kDescribe));
  }
  return NoContent();
}

Reply ListTables(const Call& call) {
  const catalog::Namespace ns = TRY(call.Namespace());
  const auto status =
      TRY(call.Flag("deleted")) ? store::TableStatus::kRetained : store::TableStatus::kLive;
  const auto page =
      TRY(catalog::ListTables(call.context, call.kind(), ns, status, TRY(call.PageOrAll())));
  return Listing("identifiers", kIcebergNextPage, page, [&](const std::string& name) {
    return TableIdentifier{call.kind(), ns, name}.ToJson();
  });
}

Reply CreateTable(const Call& call) {
  const json::object body = TRY(call.Body());
  const TableIdentifier identifier = TRY(NamedInBody(call, body));
  const bool staged = call.kind() == Kind::kTable && TRY(FieldOr<bool>(body, "stage-create"));
  const auto create = staged ? catalog::StageTable : catalog::CreateTable;
  return ChangedReply(call, TRY(create(call.context, identifier, body)));
}

Reply RegisterTable(const Call& call) {
  const json::object body = TRY(call.Body());
  const TableIdentifier identifier = TRY(NamedInBody(call, body));
  const std::string location = TRY(Field<std::string>(body, "metadata-location"));
  const bool overwrite = TRY(FieldOr<bool>(body, "overwrite"));
  return ChangedReply(call,
                      TRY(catalog::RegisterTable(call.context, identifier, location, overwrite)));
}

Reply ReplayCreate(const Call& call) {
  return ReplayTable(call, TRY(NamedInBody(call, TRY(call.Body()))));
}

Reply RenameTable(const Call& call) {
  const json::object body = TRY(call.Body());
  const auto identifier = [&](std::string_view field) -> Result<TableIdentifier> {
    return TableIdentifier::Parse(call.kind(), *TRY(Field<const json::object*>(body, field)));
  };
  const TableIdentifier source = TRY(identifier("source"));
  TRY(catalog::RenameTable(call.context, source, TRY(identifier("destination"))));
  return NoContent();
}

Reply DropTable(const Call& call) {
  const bool purge_requested = TRY(call.Flag("purgeRequested"));
  if (TRY(catalog::DropTable(call.context, TRY(call.Table()), purge_requested))) {
    call.services.catalog.database.WhenDurable(
        [&metrics = call.services.metrics] { metrics.CountDrop(); });
  }
  return NoContent();
}

/// No credentials go with it: the table is gone.
Reply UnregisteredReply(const Call& call, const catalog::Table& table) {
  return Send(call.request, Render(call.services.catalog.storage, table, iceberg::Snapshots::kAll));
}

Reply UnregisterTable(const Call& call) {
  const catalog::Table table = TRY(catalog::UnregisterTable(call.context, TRY(call.Table())));
  call.services.metrics.CountDrop();
  return UnregisteredReply(call, table);
}

Reply ReplayUnregister(const Call& call) {
  return UnregisteredReply(call, TRY(catalog::RecallUnregistered(call.context)));
}

/// Engines report every scan and commit. The catalog has no use for the figures.
Reply ReportMetrics(const Call& call) {
  TRY(Field<std::string_view>(TRY(call.Body()), "report-type"));
  TRY(catalog::FindTable(call.context, TRY(call.Table()), auth::Privilege::kDescribe));
  return NoContent();
}

Routes RoutesOfKind(Kind kind) {
  const std::string one = kCatalog + PathOf(kind);
  const std::string all = kCatalog + kNamespace + CollectionOf(kind);
  const std::string registering = kind == Kind::kTable ? "/register" : "/register-view";
  return {
      {.method = "GET", .pattern = one, .handle = LoadTable, .is_load = true},
      {.method = "HEAD", .pattern = one, .handle = TableExists, .is_load = true},
      Brief({"DELETE", one, DropTable, ReplayNoContent}),
      {"GET", all, ListTables},
      {"POST", all, CreateTable, ReplayCreate},
      {"POST", kCatalog + kNamespace + registering, RegisterTable, ReplayCreate},
      Brief({"POST", kCatalog + CollectionOf(kind) + "/rename", RenameTable, ReplayNoContent}),
  };
}

}  // namespace

Routes TableRoutes() {
  Routes routes = ForBothKinds(RoutesOfKind);
  const std::string table = kCatalog + PathOf(Kind::kTable);
  routes.push_back({"POST", table + "/unregister", UnregisterTable, ReplayUnregister});
  routes.push_back({"POST", table + "/metrics", ReportMetrics});
  return routes;
}

}  // namespace lifeboat::api
