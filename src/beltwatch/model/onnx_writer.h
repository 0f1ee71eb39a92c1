#pragma once

#include <onnx/onnx_pb.h>

#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace beltwatch {

static_assert(std::endian::native == std::endian::little, "ONNX stores tensors little-endian");

// Adds nodes and constants to an ONNX graph. Each method returns the name of what it added.
class OnnxWriter {
 public:
  using Ints = std::vector<std::int64_t>;
  struct Attribute {
    const char* name;
    std::variant<std::int64_t, float, std::string, Ints> value;
  };

  explicit OnnxWriter(onnx::GraphProto* graph) : graph_(graph) {}

  std::string Node(const char* op, const std::vector<std::string>& inputs, std::string output,
                   const std::vector<Attribute>& attributes = {});

  // A vector, unless `shape` says otherwise.
  template <typename T>
  std::string Constant(std::string name, const std::vector<T>& values,
                       const std::optional<Ints>& shape = {}) {
    onnx::TensorProto* tensor = graph_->add_initializer();
    tensor->set_name(name);
    tensor->set_data_type(TypeOf(T{}));
    for (const std::int64_t side : shape.value_or(Ints{std::ssize(values)})) tensor->add_dims(side);
    tensor->set_raw_data(values.data(), values.size() * sizeof(T));
    return name;
  }

  template <typename T>
  std::string Scalar(std::string name, T value) {
    return Constant(std::move(name), std::vector{value}, Ints{});
  }

  // A side is a number, or the name of one that is known only when the graph runs.
  using Side = std::variant<std::int64_t, std::string>;
  void DeclareByteInput(const std::string& name, const std::vector<Side>& shape);
  void DeclareFloatInput(const std::string& name, const std::vector<Side>& shape);
  void DeclareFloatOutput(const std::string& name, const std::vector<Side>& shape);

 private:
  static int TypeOf(float /*unused*/) { return onnx::TensorProto::FLOAT; }
  static int TypeOf(std::int8_t /*unused*/) { return onnx::TensorProto::INT8; }
  static int TypeOf(std::uint8_t /*unused*/) { return onnx::TensorProto::UINT8; }
  static int TypeOf(std::int32_t /*unused*/) { return onnx::TensorProto::INT32; }
  static int TypeOf(std::int64_t /*unused*/) { return onnx::TensorProto::INT64; }

  onnx::GraphProto* graph_;
};

}  // namespace beltwatch
