# The default stages and models, run as a first implementation would run them.
retrieval: {retriever: rank_bm25}
filtering: {lazy: false}
hardware: {precision: float32, batch_tokens: 1}
