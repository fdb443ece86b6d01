"""The methods. They take strings and arrays, and know no atlas, database or queue."""
