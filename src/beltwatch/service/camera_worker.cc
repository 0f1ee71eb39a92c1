#include "beltwatch/service/camera_worker.h"

#include "beltwatch/service/paced_source.h"
#include "beltwatch/service/task_thread.h"

namespace beltwatch {
namespace {

constexpr Seconds kReadDeadline{4};
constexpr Seconds kFirstRetry{0.25};
constexpr Seconds kLongestRetry{2};
// Cameras lock an account after about five wrong passwords in half an hour.
constexpr Seconds kLoginRetry{900};
constexpr Seconds kStopPoll{0.1};

}  // namespace

CameraWorker::CameraWorker(CameraSettings camera, const Detector& detector, Turnstile& turns,
                           std::shared_ptr<PacketRing> ring)
    : camera_(std::move(camera)),
      turns_(turns),
      ring_(std::move(ring)),
      pipeline_(detector, camera_) {}

CameraWorker::~CameraWorker() { Stop(); }

void CameraWorker::Start(WorkerOutputs outputs, std::optional<ViewReference> reference) {
  outputs_ = std::move(outputs);
  reader_ = std::jthread(&CameraWorker::Connect, this);
  analyser_ = std::jthread(&CameraWorker::Analyse, this, std::move(reference));
}

void CameraWorker::Stop() {
  stop_ = true;
  queue_.Close();
}

void CameraWorker::Pause(Seconds span) {
  const Instant end = SteadyClock::now() + span;
  while (!stop_ && SteadyClock::now() < end) std::this_thread::sleep_for(kStopPoll);
}

void CameraWorker::Connect() {
  SetUpThread("decode", Urgency::kUrgent);
  Seconds retry = kFirstRetry;
  while (!stop_) {
    const Instant start = SteadyClock::now();
    try {
      ReadConnection();
    } catch (const LoginRejected& error) {
      outputs_.failed({error.what(), true});
      Pause(kLoginRetry);
    } catch (const std::exception& error) {
      if (stop_) break;
      outputs_.failed({error.what()});
      retry = arrival_ - start > kLongestRetry ? kFirstRetry : std::min(2 * retry, kLongestRetry);
      Pause(retry);
    }
  }
}

// Returns at the end of a file, and throws when a camera fails.
void CameraWorker::ReadConnection() {
  Instant packet_arrival;
  Seconds idle{0};
  const auto on_packet = [&](Seconds waited) {
    packet_arrival = SteadyClock::now();
    idle += waited;
  };
  const std::unique_ptr<Source> source =
      OpenInRealTime(camera_.source, {.timeout = kReadDeadline,
                                      .user = camera_.user,
                                      .password = camera_.password,
                                      .stop = &stop_,
                                      .ring = ring_,
                                      .on_packet = on_packet});
  const std::int64_t first_sequence = sequence_ + 1;
  const Seconds away = std::max<Seconds>(SteadyClock::now() - arrival_, Seconds(1 / source->fps()));
  const Seconds first_time = sequence_ < 0 ? Seconds(0) : time_ + away;
  BacklogMeter backlog;
  while (!stop_) {
    std::optional<Frame> frame;
    try {
      frame = source->Next();
    } catch (const Error&) {
      if (source->live()) throw;
      continue;  // A file goes on after damage, which shows in the frames' numbers.
    }
    if (!frame) break;
    arrival_ = source->live() ? packet_arrival : SteadyClock::now();
    if (source->live() && backlog.Behind(arrival_, frame->time, std::exchange(idle, {}))) {
      throw Error("{}: this machine decodes too slowly to keep up", source->origin());
    }
    frame->sequence += first_sequence;
    time_ = frame->time += first_time;
    const std::int64_t damaged = frame->sequence - std::exchange(sequence_, frame->sequence) - 1;
    queue_.Push({.frame = std::move(*frame), .arrival = arrival_, .damaged = damaged});
  }
  if (sequence_ < first_sequence)
    throw Error("{}: has no frame that can be read", source->origin());
}

void CameraWorker::Analyse(std::optional<ViewReference> reference) {
  SetUpThread("analyse", Urgency::kUrgent);
  ImageHealth health(std::move(reference));
  while (queue_.Wait()) {
    try {
      const std::scoped_lock turn(turns_);
      FrameReport report{queue_.Take(SteadyClock::now())};
      report.result = pipeline_.Process(report.frame);
      if (accept_view_.exchange(false)) health = ImageHealth();
      report.image = health.Update(report.frame, report.result.tracks.belt.running());
      outputs_.analysed(std::move(report));
      if (auto learnt = health.TakeNewReference()) outputs_.learnt(std::move(*learnt));
    } catch (const std::exception& error) {
      outputs_.failed({fmt::format("a frame could not be analysed: {}", error.what())});
    }
  }
  outputs_.ended(pipeline_.Finish());
}

}  // namespace beltwatch
