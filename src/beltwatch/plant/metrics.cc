#include "beltwatch/plant/metrics.h"

#include <prometheus/metric_family.h>
#include <prometheus/text_serializer.h>

#include <algorithm>
#include <limits>

namespace beltwatch {
namespace {

using Labels = std::vector<prometheus::ClientMetric::Label>;
using prometheus::MetricType;

class MetricsPage {
 public:
  // As Prometheus's conventions have it, a name that ends in "_total" is a counter.
  template <typename Number>
  void Add(const std::string& name, const char* help, Number value, const Labels& labels = {}) {
    auto& metric =
        New(name, help, name.ends_with("_total") ? MetricType::Counter : MetricType::Gauge);
    metric.label = labels;
    metric.counter.value = metric.gauge.value = static_cast<double>(value);
  }

  void AddHistogram(const std::string& name, const char* help, const DelayHistogram& delays) {
    auto& histogram = New(name, help, MetricType::Histogram).histogram;
    histogram.sample_sum = delays.sum.count();
    for (size_t i = 0; i < delays.counts.size(); ++i) {
      histogram.sample_count += delays.counts[i];
      histogram.bucket.push_back(
          {histogram.sample_count, i < DelayHistogram::kBoundsS.size()
                                       ? DelayHistogram::kBoundsS[i]
                                       : std::numeric_limits<double>::infinity()});
    }
  }

  std::string Text() const { return prometheus::TextSerializer().Serialize(families_); }

 private:
  prometheus::ClientMetric& New(const std::string& name, const char* help, MetricType type) {
    const std::string full_name = "beltwatch_" + name;
    auto family = std::ranges::find(families_, full_name, &prometheus::MetricFamily::name);
    if (family == families_.end()) family = families_.insert(family, {full_name, help, type});
    return family->metric.emplace_back();
  }

  std::vector<prometheus::MetricFamily> families_;
};

void AddCamera(const CameraMetrics& camera, MetricsPage& page) {
  const Labels own = {{"camera", camera.name}};
  const auto with = [&](const char* label, const std::string& value) {
    return Labels{own[0], {label, value}};
  };
  page.Add("camera_watching", "1 while the camera's frames are analysed", camera.watching, own);
  for (const auto& [fault, present] : camera.faults) {
    page.Add("camera_fault", "1 while the camera has this fault", present, with("fault", fault));
  }
  if (camera.frame_age) {
    page.Add("frame_age_seconds", "Age of the last analysed frame", camera.frame_age->count(), own);
  }
  page.Add("frames_analysed_total", "Frames analysed", camera.frames_analysed, own);
  page.Add("frames_dropped_total", "Frames not analysed", camera.frames_dropped, own);
  page.Add("camera_reconnects_total", "Reconnections to the camera", camera.reconnects, own);
  if (camera.belt_speed_m_per_s) {
    page.Add("belt_speed_meters_per_second", "Belt speed", *camera.belt_speed_m_per_s, own);
  }
  for (const auto& [name, count] : camera.events) {
    page.Add("events_total", "Objects reported", count, with("class", name));
  }
  page.Add("stop_requested", "1 while a stop is latched", camera.stop, own);
  page.Add("warning_active", "1 while a warning stands", camera.warning, own);
  page.Add("shelved", "1 while alarms are shelved", camera.shelved, own);
  page.Add("inspected_seconds_total", "Running belt inspected", camera.inspected.count(), own);
  for (const auto& [reason, time] : camera.gaps) {
    page.Add("gap_seconds_total", "Belt not inspected", time.count(), with("reason", reason));
  }
}

}  // namespace

void DelayHistogram::Observe(Seconds delay) {
  ++counts[std::ranges::lower_bound(kBoundsS, delay.count()) - kBoundsS.begin()];
  sum += delay;
}

std::string MetricsText(const ServiceMetrics& metrics) {
  MetricsPage page;
  for (const CameraMetrics& camera : metrics.cameras) AddCamera(camera, page);
  page.AddHistogram("decision_delay_seconds", "From a frame's arrival to the decision on it",
                    metrics.decision_delay);
  page.Add("store_fault", "1 while the store has a fault", !metrics.store.fault.empty());
  page.Add("store_used_bytes", "Size of the store", metrics.store.used_bytes);
  page.Add("store_free_bytes", "Free space on the store's disk", metrics.store.free_bytes);
  if (const auto& mqtt = metrics.mqtt) {
    page.Add("mqtt_connected", "1 while the broker is connected", mqtt->connected);
    page.Add("mqtt_backlog_messages", "Events that wait for the broker", mqtt->backlog);
    page.Add("mqtt_delivered_total", "Events that the broker acknowledged", mqtt->delivered);
    page.Add("mqtt_dropped_total", "Events dropped from a full backlog", mqtt->dropped);
  }
  if (metrics.modbus_connections) {
    page.Add("modbus_connections", "Connected Modbus clients", *metrics.modbus_connections);
  }
  return page.Text();
}

}  // namespace beltwatch
