"""Parquet. Its cells are compared as their text, by the same rules as any other file's."""

from logicred.errors import InputError
from logicred.formats import files, grid
from logicred.formats.arrow import column_of
from logicred.formats.grid import Grid, Layout
from logicred.tables.cells import tidy


def read(data: bytes, layout: Layout) -> Grid:
    import pyarrow
    import pyarrow.parquet

    try:
        source = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(data))
        about = source.metadata
        grid.require_shape(about.num_rows, about.num_columns)
        files.require_size(
            sum(about.row_group(at).total_byte_size for at in range(about.num_row_groups))
        )
        # As dictionaries, long texts that repeat stay as small as they are in the file.
        table = pyarrow.parquet.ParquetFile(
            pyarrow.BufferReader(data), read_dictionary=source.schema.names
        ).read()
    except (pyarrow.ArrowException, OSError, KeyError):
        raise InputError("This is not a whole, flat Parquet file. Export it again.") from None
    columns = []
    for name, cells in zip(table.column_names, table.columns, strict=True):
        try:
            if not pyarrow.types.is_dictionary(cells.type):
                cells = cells.cast(pyarrow.string()).dictionary_encode()
            array = cells.unify_dictionaries().combine_chunks()
            texts = pyarrow.array(
                [*array.dictionary.cast(pyarrow.string()).to_pylist(), None], "string"
            )
        except pyarrow.ArrowException:
            raise InputError(
                f"Column {name!r} holds {cells.type}, not plain values. Drop it."
            ) from None
        codes = array.indices.cast(pyarrow.int32()).fill_null(len(texts) - 1)
        coded = pyarrow.DictionaryArray.from_arrays(codes, texts)
        columns.append(column_of(tidy(name), pyarrow.chunked_array([coded])))
    index = (table.schema.pandas_metadata or {}).get("index_columns", [])
    texts = pyarrow.string(), pyarrow.large_string()
    textual = (
        each.name for each in table.schema if getattr(each.type, "value_type", each.type) in texts
    )
    return Grid(
        columns,
        declared=True,
        ignored=tuple(tidy(name) for name in index if isinstance(name, str)),
        textual=frozenset(map(tidy, textual)),
    )
