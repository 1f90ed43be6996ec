# The paper's classifiers at a size for a CPU: eci train classifiers --config benchmarks/classifiers_cpu.yaml
classifiers:
  roberta: distilbert/distilroberta-base
  deberta: cross-encoder/nli-deberta-v3-small
  epochs: 1
  batch_size: 16
  learning_rate: 5.0e-5
  max_tokens: 128
  copies: 1
  train_embeddings: false
