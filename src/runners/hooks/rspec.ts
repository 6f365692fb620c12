/** Listens to RSpec's reporter. A `--format` in SPEC_OPTS would replace the formats that the user chose. */
export const RSPEC_HOOK = String.raw`if ENV.delete('PITWALL_RSPEC') && defined?(RSpec::Core::Reporter) && RSpec::Core::Version::STRING.to_i >= 3
  module PitwallRecorder
    PATH = File.join(__dir__, "rspec-#{(Time.now.to_f * 1e6).to_i}-#{Process.pid}.events")
    ROOT = Dir.pwd

    def notify(event, notification)
      begin
        @pitwall_count = notification.count if event == :start
        pitwall_write([['began']]) if event == :start
        pitwall_write(pitwall_events(notification)) if event == :dump_summary
      rescue StandardError
        nil
      end
      super
    end

    private

    def pitwall_events(summary)
      events = summary.examples.select { |example| %i[passed failed].include?(example.execution_result.status) }.map do |example|
        description = example.full_description.sub(/example at \S+:\d+\z/, 'example')
        [example.execution_result.status, "#{File.expand_path(example.metadata[:rerun_file_path], ROOT)} > #{description}"]
      end
      unrun = summary.examples.count { |example| example.execution_result.status } < @pitwall_count.to_i
      outside = summary.errors_outside_of_examples_count > 0
      events << ['failed', 'outside of examples'] if outside
      events << ['troubled'] if unrun || outside
      # RSpec prints its summary even when an example calls exit.
      events << ['finished'] unless $!.is_a?(SystemExit) || (unrun && !outside && summary.failure_count == 0)
      events
    end

    # Loading the json library here could clash with the version that the project's bundle wants.
    def pitwall_write(events)
      return unless equal?(RSpec.configuration.reporter)
      quoted = ->(text) { '"' + text.to_s.scrub.gsub(/["\\\x00-\x1f]/) { |char| format('\u%04x', char.ord) } + '"' }
      File.open(PATH, 'a') { |file| events.each { |event| file.puts("[#{event.map(&quoted).join(',')}]") } }
    end
  end
  RSpec::Core::Reporter.prepend(PitwallRecorder)
end
`;
