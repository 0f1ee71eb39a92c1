#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "beltwatch/plant/mqtt_publisher.h"
#include "beltwatch/store/event_store.h"

namespace beltwatch {

// Counts delays in fixed buckets. A plain value, with no lock of its own.
struct DelayHistogram {
  static constexpr std::array kBoundsS = {0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.0};

  void Observe(Seconds delay);

  std::array<std::uint64_t, kBoundsS.size() + 1> counts{};  // The last is for longer ones.
  Seconds sum{0};
};

// Counts and times are since the service started. What is unknown is left off the page.
struct CameraMetrics {
  std::string name;
  bool watching = false;
  std::map<std::string, bool> faults;  // Every fault by name, present or not.
  std::optional<Seconds> frame_age;
  std::int64_t frames_analysed = 0;
  std::int64_t frames_dropped = 0;
  std::int64_t reconnects = 0;
  std::optional<double> belt_speed_m_per_s;
  std::map<std::string, std::int64_t> events;  // By class.
  bool stop = false;
  bool warning = false;
  bool shelved = false;
  Seconds inspected{0};
  std::map<std::string, Seconds> gaps;  // By reason.
};

struct ServiceMetrics {
  std::vector<CameraMetrics> cameras;
  DelayHistogram decision_delay;  // From a frame's arrival to the decision on it.
  StoreStatus store;
  std::optional<MqttStatus> mqtt;
  std::optional<int> modbus_connections;
};

inline constexpr const char* kMetricsContentType = "text/plain; version=0.0.4; charset=utf-8";

// The page that Prometheus scrapes.
std::string MetricsText(const ServiceMetrics& metrics);

}  // namespace beltwatch
