# One test program for each layer. A file ends in TEST_GROUP() and takes one line here.
# `tests/sim/units lower 'f*'` runs only the groups of lower_test.c and f*_test.c.

check_PROGRAMS += tests/base/units
tests_base_units_SOURCES =
tests_base_units_SOURCES += tests/base/arena_test.c
tests_base_units_SOURCES += tests/base/atomic_file_test.c
tests_base_units_SOURCES += tests/base/csv_number_test.c
tests_base_units_SOURCES += tests/base/number_test.c
tests_base_units_SOURCES += tests/base/text_test.c

check_PROGRAMS += tests/output/units
tests_output_units_SOURCES =
tests_output_units_SOURCES += tests/output/diagram_test.c
tests_output_units_SOURCES += tests/output/document_test.c
tests_output_units_SOURCES += tests/output/plot_scale_test.c
tests_output_units_SOURCES += tests/output/table_test.c
tests_output_units_SOURCES += tests/output/time_axis_test.c

check_PROGRAMS += tests/binary/units
tests_binary_units_SOURCES =
tests_binary_units_SOURCES += tests/binary/allocation_line_test.c
tests_binary_units_SOURCES += tests/binary/hex_test.c

check_PROGRAMS += tests/x86/units
tests_x86_units_SOURCES =
tests_x86_units_SOURCES += tests/x86/decoder_test.c
tests_x86_units_SOURCES += tests/x86/differential_test.c
tests_x86_units_SOURCES += tests/x86/detour_test.c
tests_x86_units_SOURCES += tests/x86/encoder_test.c
tests_x86_units_SOURCES += tests/x86/operation_test.c
tests_x86_units_SOURCES += tests/x86/text_test.c
tests_x86_units_SOURCES += tests/x86/effects.c tests/x86/effects.h
tests_x86_units_SOURCES += tests/x86/encodings.c tests/x86/encodings.h
tests_x86_units_SOURCES += tests/x86/oracle.c tests/x86/oracle.h

check_PROGRAMS += tests/model/units
tests_model_units_SOURCES =
tests_model_units_SOURCES += tests/model/classify_test.c
tests_model_units_SOURCES += tests/model/load_test.c
tests_model_units_SOURCES += tests/model/schema_test.c
tests_model_units_SOURCES += tests/model/set_test.c
tests_model_units_SOURCES += tests/model/write_test.c
tests_model_units_LDADD = $(LDADD) $(XML_LIBS)

check_PROGRAMS += tests/sim/units
tests_sim_units_SOURCES =
tests_sim_units_SOURCES += tests/sim/body_test.c
tests_sim_units_SOURCES += tests/sim/buffers_test.c
tests_sim_units_SOURCES += tests/sim/fills_test.c
tests_sim_units_SOURCES += tests/sim/front_end_test.c
tests_sim_units_SOURCES += tests/sim/graph_test.c
tests_sim_units_SOURCES += tests/sim/hierarchy_test.c
tests_sim_units_SOURCES += tests/sim/link_test.c
tests_sim_units_SOURCES += tests/sim/lower_test.c
tests_sim_units_SOURCES += tests/sim/oracle_test.c
tests_sim_units_SOURCES += tests/sim/oracle.c tests/sim/oracle.h
tests_sim_units_SOURCES += tests/sim/random_job.c tests/sim/random_job.h

check_PROGRAMS += tests/loop/units
tests_loop_units_SOURCES =
tests_loop_units_SOURCES += tests/loop/affine_test.c
tests_loop_units_SOURCES += tests/loop/nest_test.c
tests_loop_units_SOURCES += tests/loop/source_test.c
tests_loop_units_SOURCES += tests/loop/streams_test.c
tests_loop_units_SOURCES += tests/loop/trace_test.c

check_PROGRAMS += tests/replay/units
tests_replay_units_SOURCES =
tests_replay_units_SOURCES += tests/replay/caches_test.c
tests_replay_units_SOURCES += tests/replay/fetch_test.c
tests_replay_units_SOURCES += tests/replay/file_test.c
tests_replay_units_SOURCES += tests/replay/join_test.c
tests_replay_units_SOURCES += tests/replay/replayer_test.c
tests_replay_units_SOURCES += tests/replay/trace_test.c

check_PROGRAMS += tests/study/units
tests_study_units_SOURCES =
tests_study_units_SOURCES += tests/study/curve_test.c
tests_study_units_SOURCES += tests/study/cycle_ratio_test.c
tests_study_units_SOURCES += tests/study/explanation_test.c
tests_study_units_SOURCES += tests/study/latency_spec_test.c
tests_study_units_SOURCES += tests/study/lookahead_test.c
tests_study_units_SOURCES += tests/study/pairing_test.c
tests_study_units_SOURCES += tests/study/path_test.c
tests_study_units_SOURCES += tests/study/port_load_test.c
tests_study_units_SOURCES += tests/study/range_test.c
tests_study_units_SOURCES += tests/study/reschedule_test.c
tests_study_units_SOURCES += tests/study/knapsack_test.c
tests_study_units_SOURCES += tests/study/run_path_test.c
tests_study_units_SOURCES += tests/study/run_advice_test.c
tests_study_units_SOURCES += tests/study/run_test.c
tests_study_units_SOURCES += tests/study/sensitivity_test.c
tests_study_units_SOURCES += tests/study/simulation_test.c
tests_study_units_SOURCES += tests/study/sweep_test.c
tests_study_units_SOURCES += tests/study/rules/bottleneck_test.c
tests_study_units_SOURCES += tests/study/rules/branches_test.c
tests_study_units_SOURCES += tests/study/rules/earlier_intel_test.c
tests_study_units_SOURCES += tests/study/rules/facts_test.c
tests_study_units_SOURCES += tests/study/rules/hazards_test.c
tests_study_units_SOURCES += tests/study/rules/later_intel_test.c
tests_study_units_SOURCES += tests/study/rules/memory_test.c
tests_study_units_SOURCES += tests/study/rules/placement_test.c
tests_study_units_SOURCES += tests/study/rules/zen_test.c
tests_study_units_SOURCES += tests/study/rules/rule.c tests/study/rules/rule.h

check_PROGRAMS += tests/host/units
tests_host_units_SOURCES =
tests_host_units_SOURCES += tests/host/arrays_test.c
EXTRA_DIST += $(call found,tests/host/allocating/*)
tests_host_units_SOURCES += tests/host/buffers_test.c
tests_host_units_SOURCES += tests/host/change_point_test.c
tests_host_units_SOURCES += tests/host/classes_test.c
tests_host_units_SOURCES += tests/host/cores_test.c
tests_host_units_SOURCES += tests/host/follower_test.c
tests_host_units_SOURCES += tests/host/code_cache_test.c
tests_host_units_SOURCES += tests/host/copies_test.c tests/x86/encodings.c
tests_host_units_SOURCES += tests/host/copy_rig.c tests/host/copy_rig.h
tests_host_units_SOURCES += tests/host/stepper.c tests/host/stepper.h
tests_host_units_SOURCES += tests/host/code_table_test.c
tests_host_units_SOURCES += tests/host/harness_test.c
tests_host_units_SOURCES += tests/host/machine_test.c
tests_host_units_SOURCES += tests/host/memory_test.c
tests_host_units_SOURCES += tests/host/processor_test.c
tests_host_units_SOURCES += tests/host/sampler_test.c
tests_host_units_SOURCES += tests/host/stretch_test.c
tests_host_units_SOURCES += tests/host/survey_test.c
tests_host_units_SOURCES += tests/host/timer_test.c
tests_host_units_SOURCES += tests/host/tracee_test.c
tests_host_units_SOURCES += tests/host/window_set_test.c
EXTRA_DIST += tests/record/exec.c tests/record/stress.c

check_PROGRAMS += tests/io/units
tests_io_units_SOURCES =
tests_io_units_SOURCES += tests/io/activity/stamp_test.c
tests_io_units_SOURCES += tests/io/count_event_test.c
tests_io_units_SOURCES += tests/io/hisi_test.c
tests_io_units_SOURCES += tests/io/platform_test.c
tests_io_units_SOURCES += tests/io/profile_file_test.c
tests_io_units_SOURCES += tests/io/samples/data_source_test.c
tests_io_units_SOURCES += tests/io/samples/script_line_test.c
tests_io_units_SOURCES += tests/io/samples/spaces_test.c
tests_io_units_SOURCES += tests/io/tlp_test.c
tests_io_units_LDADD = $(LDADD) $(XML_LIBS)

check_PROGRAMS += tests/cli/units
tests_cli_units_SOURCES =
tests_cli_units_SOURCES += tests/cli/batch_test.c
# libsupport comes first, so that main is that of the tests.
tests_cli_units_LDADD = tests/libsupport.a tests/fuzz/libcommands.a $(LDADD)

# No test itself: replay.bats runs it.
EXTRA_PROGRAMS += tests/cli/make_recording
check_DATA += tests/cli/make_recording$(EXEEXT)

tests_libsupport_a_SOURCES += tests/study/made_run.c tests/study/made_run.h
tests_libsupport_a_SOURCES += tests/model/fixture.c tests/model/fixture.h
tests_libsupport_a_SOURCES += tests/model/schema.c tests/model/schema.h
tests_libsupport_a_SOURCES += tests/replay/builder.c tests/replay/builder.h

EXTRA_DIST += tests/model/cores/classes.xml tests/model/cores/tiny.xml
EXTRA_DIST += $(call found,tests/io/*/*.txt tests/io/*/*.py tests/host/curves/*/*)
