#include "beltwatch/plant/mqtt_backlog.h"

#include "beltwatch/plant/mqtt_session.h"
#include "beltwatch/store/test_store.h"

namespace beltwatch {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST_F(StoreTest, TheMqttBacklogIsBoundedAndSurvivesARestart) {
  {
    MqttBacklog backlog(store(), 3);
    for (const char* payload : {"a", "b", "c", "d", "e"}) backlog.Add("topic", payload);
    EXPECT_EQ(backlog.After(0)->payload, "c");
    backlog.Acknowledge(1);  // It was dropped on its way.
    backlog.Acknowledge(backlog.After(0)->id);
    EXPECT_EQ(backlog.counts().dropped, 2);
    EXPECT_EQ(backlog.counts().delivered, 1);
  }
  Close();
  {
    MqttBacklog backlog(store(), 3);
    backlog.Add("topic", "f");
    std::string order;
    for (auto next = backlog.After(0); next; next = backlog.After(next->id)) order += next->payload;
    EXPECT_EQ(order, "def");
    backlog.Acknowledge(99);
  }
  EXPECT_TRUE(store().LoadBacklog().empty());
}

TEST(Mqtt, ANameIsOneTopicLevel) {
  EXPECT_EQ(TopicLevel("尾 5"), "尾 5");
  EXPECT_EQ(TopicLevel("a/+#%"), "a%2F%2B%23%25");
  EXPECT_EQ(TopicLevel("a\n\xff"), "a%0A%FF");
}

TEST(Mqtt, NamesABadOption) {
  const auto refusal = [](const MqttOptions& options) {
    return ErrorOf([&] { CheckMqttOptions(options); });
  };
  EXPECT_EQ(refusal({.host = "::1"}), "");
  EXPECT_THAT(refusal({.host = "mqtt://li:secret@broker"}),
              AllOf(HasSubstr("no scheme"), Not(HasSubstr("secret"))));
  EXPECT_THAT(refusal({.host = "broker", .prefix = "mine/#"}), HasSubstr("prefix"));
  EXPECT_THAT(refusal({.host = "broker", .ca_file = "ca.pem"}), HasSubstr("set tls = true"));
  EXPECT_THAT(refusal({.host = "broker", .tls = true, .ca_file = "ca.pem"}),
              HasSubstr("no such file"));
}

}  // namespace
}  // namespace beltwatch
