load_from:
  - python_module:
      module_name: eci_assets.definitions
      location_name: eci
