#include <algorithm>

#include "amble/error.h"
#include "arrow_cells.h"
#include "shutdown.h"

namespace amble::python {
namespace {

template <class T>
std::shared_ptr<T> released_later() {
  return std::shared_ptr<T>(new T{}, [](T* item) {
    if (item->release != nullptr) item->release(item);
    delete item;
  });
}

void check(ArrowArrayStream& stream, int status) {
  if (status == 0) return;
  const char* cause = stream.get_last_error(&stream);
  throw InputError(std::string("the Arrow stream failed: ") + (cause != nullptr ? cause : "no cause given"));
}

/// A part of a column.
struct Chunk {
  std::shared_ptr<ArrowArray> batch;
  Fill fill;
  /// The row of the column at which it ends.
  std::uint64_t end;
  /// What to add to a row of the column to get the row of `fill`.
  std::int64_t shift;
};

Fill joined(std::vector<Chunk> parts) {
  return [chunks = std::make_shared<std::vector<Chunk>>(std::move(parts))](std::uint64_t first,
                                                                           std::span<Cell> cells) {
    for (auto chunk = std::ranges::upper_bound(*chunks, first, {}, &Chunk::end); !cells.empty(); ++chunk) {
      const std::size_t count = std::min<std::uint64_t>(cells.size(), chunk->end - first);
      chunk->fill(first + chunk->shift, cells.first(count));
      first += count;
      cells = cells.subspan(count);
    }
  };
}

}  // namespace

std::vector<HeldColumn> arrow_columns(const nb::capsule& capsule) {
  auto* stream = static_cast<ArrowArrayStream*>(PyCapsule_GetPointer(capsule.ptr(), "arrow_array_stream"));
  if (stream == nullptr) throw nb::python_error();
  const WithoutGil released;
  const auto schema = released_later<ArrowSchema>();
  check(*stream, stream->get_schema(stream, schema.get()));
  std::vector<std::shared_ptr<ArrowArray>> batches;
  while (true) {
    auto batch = released_later<ArrowArray>();
    check(*stream, stream->get_next(stream, batch.get()));
    if (batch->release == nullptr) break;
    if (batch->length > 0) batches.push_back(std::move(batch));
  }

  const bool table = std::string_view(schema->format) == "+s";
  std::vector<HeldColumn> columns;
  for (std::int64_t index = 0; index < (table ? schema->n_children : 1); ++index) {
    const ArrowSchema& field = table ? *schema->children[index] : *schema;
    const std::string name = field.name != nullptr ? field.name : "";
    std::vector<Chunk> chunks;
    std::int64_t rows = 0;
    for (const auto& batch : batches) {
      chunks.push_back({batch, arrow_fill(field, table ? *batch->children[index] : *batch, name),
                        static_cast<std::uint64_t>(rows + batch->length),
                        (table ? batch->offset : 0) - rows});
      rows += batch->length;
    }
    const bool text = is_arrow_text(field);
    columns.push_back({{name, joined(std::move(chunks))},
                       static_cast<std::uint64_t>(rows),
                       text,
                       !text,
                       arrow_kind(field)});
  }
  return columns;
}

}  // namespace amble::python
