#include "beltwatch/model/onnx_writer.h"

namespace beltwatch {
namespace {

void Set(onnx::AttributeProto& attribute, std::int64_t value) {
  attribute.set_type(onnx::AttributeProto::INT);
  attribute.set_i(value);
}

void Set(onnx::AttributeProto& attribute, float value) {
  attribute.set_type(onnx::AttributeProto::FLOAT);
  attribute.set_f(value);
}

void Set(onnx::AttributeProto& attribute, const std::string& value) {
  attribute.set_type(onnx::AttributeProto::STRING);
  attribute.set_s(value);
}

void Set(onnx::AttributeProto& attribute, const OnnxWriter::Ints& values) {
  attribute.set_type(onnx::AttributeProto::INTS);
  for (const std::int64_t value : values) attribute.add_ints(value);
}

void Declare(onnx::ValueInfoProto& value, const std::string& name, int type,
             const std::vector<OnnxWriter::Side>& shape) {
  value.set_name(name);
  onnx::TypeProto::Tensor* tensor = value.mutable_type()->mutable_tensor_type();
  tensor->set_elem_type(type);
  for (const OnnxWriter::Side& side : shape) {
    onnx::TensorShapeProto::Dimension* dimension = tensor->mutable_shape()->add_dim();
    if (const auto* number = std::get_if<std::int64_t>(&side)) {
      dimension->set_dim_value(*number);
    } else {
      dimension->set_dim_param(std::get<std::string>(side));
    }
  }
}

}  // namespace

std::string OnnxWriter::Node(const char* op, const std::vector<std::string>& inputs,
                             std::string output, const std::vector<Attribute>& attributes) {
  onnx::NodeProto* node = graph_->add_node();
  node->set_op_type(op);
  node->set_name(output + "/" + op);
  for (const std::string& input : inputs) node->add_input(input);
  node->add_output(output);
  for (const Attribute& attribute : attributes) {
    onnx::AttributeProto* stored = node->add_attribute();
    stored->set_name(attribute.name);
    std::visit([&](const auto& value) { Set(*stored, value); }, attribute.value);
  }
  return output;
}

void OnnxWriter::DeclareByteInput(const std::string& name, const std::vector<Side>& shape) {
  Declare(*graph_->add_input(), name, onnx::TensorProto::UINT8, shape);
}

void OnnxWriter::DeclareFloatInput(const std::string& name, const std::vector<Side>& shape) {
  Declare(*graph_->add_input(), name, onnx::TensorProto::FLOAT, shape);
}

void OnnxWriter::DeclareFloatOutput(const std::string& name, const std::vector<Side>& shape) {
  Declare(*graph_->add_output(), name, onnx::TensorProto::FLOAT, shape);
}

}  // namespace beltwatch
