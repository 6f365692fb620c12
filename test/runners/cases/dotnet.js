import { CUT, NONE, WHOLE } from '../gate.js';

// A test adapter of a few lines stands in for xUnit or MSTest, so that the SDK's own test platform needs no package.
const ADAPTER = `using Microsoft.VisualStudio.TestPlatform.ObjectModel;
using Microsoft.VisualStudio.TestPlatform.ObjectModel.Adapter;
using Microsoft.VisualStudio.TestPlatform.ObjectModel.Logging;
[FileExtension(".dll"), DefaultExecutorUri("executor://till"), ExtensionUri("executor://till")]
public class Adapter : ITestDiscoverer, ITestExecutor {
  public void DiscoverTests(IEnumerable<string> s, IDiscoveryContext c, IMessageLogger l, ITestCaseDiscoverySink k) {}
  public void RunTests(IEnumerable<TestCase> tests, IRunContext c, IFrameworkHandle handle) {}
  public void Cancel() {}
  public void RunTests(IEnumerable<string> sources, IRunContext c, IFrameworkHandle handle) {
    foreach (var name in Environment.GetEnvironmentVariable("TESTS").Split(' ', StringSplitOptions.RemoveEmptyEntries)) {
      if (name == "Exit") Environment.Exit(0);
      var test = new TestCase("Shop.Till." + name, new Uri("executor://till"), sources.First());
      handle.RecordResult(new TestResult(test) { Outcome = Enum.Parse<TestOutcome>(name), Duration = TimeSpan.FromMilliseconds(2) });
    }
  }
}`;
const files = {
  'Adapter.cs': ADAPTER,
  'nuget.config': '<configuration><packageSources><clear/></packageSources></configuration>',
  'Till.csproj': `<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup>
    <TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework><ImplicitUsings>true</ImplicitUsings>
    <AssemblyName>Till.TestAdapter</AssemblyName><IsTestProject>true</IsTestProject><UseSharedCompilation>false</UseSharedCompilation>
    <GenerateRuntimeConfigurationFiles>true</GenerateRuntimeConfigurationFiles><GenerateDependencyFile>false</GenerateDependencyFile>
    </PropertyGroup><ItemGroup>
    <Reference Include="$(MSBuildExtensionsPath)Microsoft.VisualStudio.TestPlatform.ObjectModel.dll"/>
    <None Include="$(MSBuildExtensionsPath)testhost.dll;$(MSBuildExtensionsPath)*TestPlatform*.dll;$(MSBuildExtensionsPath)Newtonsoft.Json.dll" Link="%(Filename).dll" CopyToOutputDirectory="Always"/>
    </ItemGroup></Project>`,
};
const withTests = (TESTS, command = 'dotnet test') => ({
  files,
  command,
  env: { TESTS, DOTNET_CLI_TELEMETRY_OPTOUT: '1', DOTNET_NOLOGO: '1', MSBUILDDISABLENODEREUSE: '1' },
});
const MIXED = 'Passed Failed Skipped';
const named = {
  ...WHOLE,
  runners: ['.NET'],
  ran: 2,
  passed: ['Till.TestAdapter > Shop.Till.Passed'],
  failed: ['Till.TestAdapter > Shop.Till.Failed'],
};
const printed = { ...named, passed: ['Shop.Till.Passed'], failed: ['Shop.Till.Failed'] };

export const dotnet = {
  'quiet and redirected': { ...withTests(MIXED, 'dotnet test -v q > out'), report: named, exit: 1 },
  "with the user's own TRX file": {
    ...withTests(MIXED, 'dotnet test --logger trx --results-directory out'),
    report: named,
  },
  unasked: { ...withTests(MIXED), asks: false, report: { ...printed, passed: [], allNamed: false } },
  verbose: { ...withTests(MIXED, `dotnet test --logger 'console;verbosity=normal'`), report: printed },
  'no tests': { ...withTests(''), report: NONE, exit: 0 },
  'all skipped': { ...withTests('Skipped'), report: NONE },
  'an exit half way': { ...withTests('Passed Exit'), report: CUT },
  'only building': withTests(MIXED, 'dotnet build'),
  'a project that does not build': {
    ...withTests(MIXED),
    files: { ...files, 'Broken.cs': 'nonsense' },
    report: { failed: ['Till.csproj'], failuresExplained: false },
  },
};
