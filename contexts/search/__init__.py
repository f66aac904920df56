"""Search over everything an owner keeps: keywords in the write, embeddings soon after."""
