#include "io/model/model_file.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include "base/compose.h"
#include "graph/validation.h"

namespace amble {
namespace {

using Json = nlohmann::json;

/// The loss history, by column.
struct History {
  StringList names;
  std::vector<double> epochs;
  std::vector<double> losses;

  void for_each_array(const auto& visit) {
    visit("history.name", names);
    visit("history.epoch", epochs);
    visit("history.loss", losses);
  }
};

// Only the options that are set, by name: a later release that has more of them leaves those unset.
std::string options_as_json(TrainOptions options) {
  Json json = Json::object();
  for (const Option& option : options_of(options)) {
    const auto store = [&]<class Value>(const Value& value) {
      if constexpr (!std::is_same_v<Value, std::monostate>) json[std::string(option.name())] = value;
    };
    std::visit(store, option.get());
  }
  return json.dump();
}

OptionValue value_of(const Json& json, OptionKind kind) {
  if (json.is_boolean()) return json.get<bool>();
  if (json.is_number_integer()) return json.get<std::int64_t>();
  if (json.is_number()) return json.get<double>();
  if (json.is_string()) return json.get<std::string>();
  if (kind == OptionKind::kNumbers) return json.get<std::vector<double>>();
  return json.get<std::vector<std::string>>();
}

TrainOptions read_options(const TensorReader& reader) {
  TrainOptions options;
  const auto newer = [&](const Message& cause) {
    return InputError(compose("{}: a newer amble seems to have trained this model ({}). Install one.",
                              reader.name(), cause));
  };
  const std::string& text = reader.get("options");
  Json json;
  try {
    json = Json::parse(text);
    for (const Option& option : options_of(options)) {
      const std::string name(option.name());
      if (json.contains(name)) option.set(value_of(json.at(name), option.kind()));
      json.erase(name);
    }
  } catch (const Json::exception&) {
    throw reader.damaged("its options cannot be parsed");
  } catch (const InputError& refusal) {
    throw newer(refusal.message());
  }
  if (!json.empty()) throw newer(fmt::format("it has the option '{}'", json.begin().key()));
  return options;
}

std::vector<LossRecord> read_history(const TensorReader& reader) {
  History history;
  history.for_each_array([&](const std::string& name, auto& tensor) { reader.read(name, tensor); });
  const std::size_t count = history.names.size();
  if (history.epochs.size() != count || history.losses.size() != count) {
    throw reader.damaged("the columns of its loss history differ in length");
  }
  std::vector<LossRecord> records;
  records.reserve(count);
  for (std::size_t index = 0; index < count; ++index) {
    records.push_back({std::string(history.names[index]), history.epochs[index], history.losses[index]});
  }
  return records;
}

void check_vector_shape(const TensorReader& reader, std::size_t nodes) {
  const Shape& shape = reader.shape_of(kVectorsTensor);
  if (shape[0] != nodes || shape[1] == 0 || shape[1] > kMaxDimensions)
    throw reader.damaged("it has not one vector for each node");
}

/// Without its vectors and parameters.
Model read_model_around(Graph (*read_graph)(const TensorReader&), const TensorReader& reader) {
  Model model;
  model.options = read_options(reader);
  model.graph = known_valid(std::make_shared<const Graph>(read_graph(reader)));
  check_vector_shape(reader, model.graph->node_count());
  model.history = read_history(reader);
  model.metadata = read_metadata(reader);
  return model;
}

}  // namespace

ModelRows ModelRows::of(const Model& model) {
  ModelRows rows = {RowSource::of(model.vectors)};
  for (const auto& [name, table] : model.parameters.tables) rows.tables[name] = RowSource::of(table);
  return rows;
}

void write_model(const Model& model, const ModelRows& rows, const ByteSink& sink) {
  TensorWriter writer(FileKind::kModel);
  const auto add = [&](const std::string& name, const auto& tensor) { writer.add(name, tensor); };
  writer.set("options", options_as_json(checked(model.options)));
  add(kVectorsTensor, rows.vectors);
  for_each_array(*model.graph, add);
  Schema schema = Schema::of(*model.graph);
  schema.for_each_array(add);
  add_parameters(writer, rows.tables, model.parameters.arrays);
  History history;
  for (const LossRecord& record : model.history) {
    history.names.push_back(record.name);
    history.epochs.push_back(record.epoch);
    history.losses.push_back(record.loss);
  }
  history.for_each_array(add);
  const StringList metadata = flattened(model.metadata);
  add(kMetadataTensor, metadata);
  if (rows.add_index) rows.add_index(writer);
  writer.write(sink);
}

void scan_vectors(const TensorReader& reader, const VectorConsumer& consume) {
  StringList ids;
  reader.read("graph.ids", ids);
  check_vector_shape(reader, ids.size());
  const std::size_t columns = reader.shape_of(kVectorsTensor)[1];
  reader.scan(kVectorsTensor, [&](std::size_t first, std::span<const float> values) {
    for (std::size_t row = 0; row < values.size() / columns; ++row)
      consume(ids[first + row], values.subspan(row * columns, columns));
  });
}

Model read_model(const TensorReader& reader, Keep keep) {
  Model model = read_model_around(read_graph_tensors, reader);
  reader.read(kVectorsTensor, model.vectors);
  if (keep == Keep::kRelations) model.parameters = read_link_tables(reader);
  if (keep == Keep::kEverything) model.parameters = read_parameters(reader);
  reader.verify_under(kIndexPrefix);
  return model;
}

Model read_model_outline(const TensorReader& reader) {
  Model model = read_model_around(read_graph_outline, reader);
  model.parameters = read_predictor_tables(reader);
  return model;
}

}  // namespace amble
