#include "api/metrics.h"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include <atomic>

#include "store/deletions.h"
#include "store/purging.h"

namespace lifeboat::api {
namespace {

/// From a cached load to a commit that waits on slow storage.
const prometheus::Histogram::BucketBoundaries kLatencySeconds{0.0001, 0.0005, 0.002, 0.01,
                                                              0.05,   0.25,   1,     5};

/// The series of one route. Each is made on first use, and found without a lock from then on.
struct RouteSeries {
  std::atomic<prometheus::Histogram*> latency;
  std::array<std::atomic<prometheus::Counter*>, 6> by_status_class;
};

template <class Series, class Make>
Series& MadeOnce(std::atomic<Series*>& slot, Make make) {
  if (slot.load() == nullptr) slot = &make();  // A family gives racing threads the same series.
  return *slot.load();
}

/// Figures that are read at each scrape.
class Gauges {
 public:
  void Set(const std::string& name, const std::string& help, auto value,
           const prometheus::Labels& labels = {}) {
    auto& family = prometheus::BuildGauge().Name("lifeboat_" + name).Help(help).Register(registry_);
    family.Add(labels).Set(static_cast<double>(value));
  }

  std::vector<prometheus::MetricFamily> Collect() const { return registry_.Collect(); }

 private:
  prometheus::Registry registry_;
};

void AddPoolGauges(Gauges& gauges, const store::PoolUsage& pool) {
  const std::string help = "Pooled database connections.";
  gauges.Set("database_connections", help, pool.busy, {{"state", "busy"}});
  gauges.Set("database_connections", help, pool.open - pool.busy, {{"state", "idle"}});
  gauges.Set("database_waiting", "Requests that wait for the database.", pool.waiting);
}

Status AddCatalogGauges(Gauges& gauges, store::Session& session) {
  gauges.Set("retained_tables", "Dropped tables and views that are not yet purged.",
             TRY(store::CountRetained(session)));
  const store::PurgeBacklog backlog = TRY(store::ReadPurgeBacklog(session));
  for (const auto& [state, count] : {std::pair{"pending", backlog.pending},
                                     {"running", backlog.running},
                                     {"retrying", backlog.retrying},
                                     {"failed", backlog.failed}}) {
    gauges.Set("purge_jobs", "Purge jobs that have not ended.", count, {{"state", state}});
  }
  const std::chrono::duration<double> age =
      backlog.now - backlog.oldest_created_at.value_or(backlog.now);
  gauges.Set("purge_oldest_job_seconds", "The age of the oldest of them.", age.count());
  gauges.Set("purge_paused", "1 while purging is paused, for any reason.", backlog.paused);
  gauges.Set("purge_alarm", "1 while the database does not match its storage.", backlog.alarmed);
  return {};
}

}  // namespace

struct Metrics::Families {
  explicit Families(const Routes& routes) : routes(routes) {}
  prometheus::Family<prometheus::Counter>& Counters(const std::string& name, const char* help) {
    return prometheus::BuildCounter().Name("lifeboat_" + name).Help(help).Register(registry);
  }

  const Routes& routes;
  std::vector<RouteSeries> series{routes.size() + 1};  ///< The last is for no route.
  prometheus::Registry registry;
  prometheus::Family<prometheus::Counter>& requests =
      Counters("http_requests_total", "Requests answered.");
  prometheus::Family<prometheus::Histogram>& latencies =
      prometheus::BuildHistogram()
          .Name("lifeboat_http_request_duration_seconds")
          .Help("From a request's arrival to its answer.")
          .Register(registry);
  prometheus::Counter& drops = Counters("drops_total", "Tables and views dropped.").Add({});
  prometheus::Counter& undrops = Counters("undrops_total", "Tables and views undropped.").Add({});
};

Metrics::Metrics(const Routes& routes) : families_(std::make_unique<Families>(routes)) {}
Metrics::~Metrics() = default;

void Metrics::CountRequest(const Route* route, int status, std::chrono::duration<double> took) {
  Families& all = *families_;
  RouteSeries& series =
      route != nullptr ? all.series[route - all.routes.data()] : all.series.back();
  const auto labels = [&]() -> prometheus::Labels {
    if (route == nullptr) return {{"method", "any"}, {"route", "unknown"}};
    return {{"method", std::string(route->method)}, {"route", route->pattern}};
  };
  MadeOnce(series.latency, [&]() -> auto& {
    return all.latencies.Add(labels(), kLatencySeconds);
  }).Observe(took.count());
  MadeOnce(series.by_status_class.at(status / 100), [&]() -> auto& {
    prometheus::Labels with_status = labels();
    with_status["status"] = fmt::format("{}xx", status / 100);
    return all.requests.Add(with_status);
  }).Increment();
}

void Metrics::CountDrop() { families_->drops.Increment(); }
void Metrics::CountUndrop() { families_->undrops.Increment(); }

std::string Metrics::Scrape(catalog::Catalog& catalog, std::size_t batched_requests) const {
  Gauges gauges;
  store::PoolUsage pool = catalog.database.Usage();
  pool.waiting += batched_requests;
  AddPoolGauges(gauges, pool);
  const Status read = catalog.database.Read(
      [&](store::Session& session) { return AddCatalogGauges(gauges, session); });
  gauges.Set("database_up", "1 if the database answered this scrape.", read.has_value());
  const prometheus::TextSerializer text;
  return text.Serialize(families_->registry.Collect()) + text.Serialize(gauges.Collect());
}

}  // namespace lifeboat::api
