# The least that Prow needs to decorate a job.
plank:
  default_decoration_config_entries:
  - config:
      utility_images:
        clonerefs: registry.example.com/clonerefs
        initupload: registry.example.com/initupload
        entrypoint: registry.example.com/entrypoint
        sidecar: registry.example.com/sidecar
      gcs_configuration:
        bucket: gs://acme-ci
        path_strategy: explicit
      gcs_credentials_secret: gcs-credentials
