#pragma once

#include "beltwatch/service/decision_loop.h"

namespace beltwatch {

// A running site: its cameras' workers, the decision loop, the store and the plant outputs.
// Any thread may call any method.
class Service {
 public:
  // Starts watching, whether or not the cameras and the broker are there. `site` is what
  // `site_file` holds. Throws Error for a model, store, rule or address that cannot be used.
  Service(std::filesystem::path site_file, SiteSettings site);
  ~Service();

  // These change the cameras that differ and leave the others running. A change of rules alone
  // interrupts nothing. If they throw Error, nothing has changed. The last two also save the site
  // file, and keep what it was as NAME.previous.
  void Reload(const std::string& who);
  void PutCamera(const CameraSettings& camera, const std::string& who);
  void RemoveCamera(const std::string& name, const std::string& who);

  // As the site file gives them, password included.
  std::optional<CameraSettings> FindCamera(const std::string& name) const;

  std::vector<std::string> NamesBySlot() const;

  // Takes what a camera now sees for the right view, which clears "moved" and "wrong-shape".
  void AcceptView(const std::string& name, const std::string& who);

  // Runs `request` on the decision loop, and waits until the store has been offered the outcome.
  void Ask(const std::function<void(Decider&)>& request);

  // The report ends at the last instant that is accounted for, if that is before `to`.
  CoverageReport Coverage(const std::string& camera, UtcTime from, UtcTime to);

  ServiceMetrics Metrics();

  SiteStatus status() const { return feed_.status(); }
  const std::vector<std::string>& classes() const { return detector_->classes(); }
  const std::string& model() const { return model_; }  // Its name and checksum.
  LiveFeed& feed() { return feed_; }
  EventStore& store() { return store_; }
  Recorder& recorder() { return recorder_; }
  ModbusServer* modbus() { return loop_.modbus(); }  // Null if it is off.

 private:
  struct RunningCamera {
    std::string optics;  // Its settings but for the rules.
    std::shared_ptr<PacketRing> ring;
    std::unique_ptr<CameraWorker> worker;
  };

  void Edit(const std::string& name, const std::optional<CameraSettings>& camera,
            const std::string& who);
  void CheckChange(const SiteSettings& next) const;
  void Apply(const SiteSettings& next, const std::string& who, const std::function<void()>& save);
  void Start(const CameraSettings& camera, RunningCamera& running);
  void AuditChanges(const SiteSettings& next, const std::string& who);

  const std::filesystem::path site_file_;
  mutable std::mutex mutex_;  // Guards site_.cameras and cameras_.
  SiteSettings site_;

  const std::unique_ptr<Detector> detector_;
  const std::string model_;
  EventStore store_;
  const std::unique_ptr<MqttPublisher> mqtt_;
  LiveFeed feed_;
  Recorder recorder_;
  DecisionLoop loop_;
  Turnstile turns_;
  std::map<std::string, RunningCamera> cameras_;
};

}  // namespace beltwatch
