// Stand-ins for UnrealBuildTool, and a program that runs the plugin's rules for each platform.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using UnrealBuildTool;

namespace UnrealBuildTool
{
	public enum UnrealTargetPlatform { Win64, Mac, Linux, LinuxArm64, Android, IOS }

	public class ReadOnlyTargetRules
	{
		public UnrealTargetPlatform Platform;
	}

	public class BuildException : Exception
	{
		public BuildException(string Format, params object[] Arguments) : base(string.Format(Format, Arguments)) { }
	}

	public class ReceiptProperties : Dictionary<string, string> { }

	public class ModuleRules
	{
		public enum ModuleType { CPlusPlus, External }
		public enum PCHUsageMode { Default, UseExplicitOrSharedPCHs }

		public static string Folder;
		public ModuleType Type;
		public PCHUsageMode PCHUsage;
		public List<string> PublicDependencyModuleNames = new(), PrivateDependencyModuleNames = new();
		public List<string> PublicSystemIncludePaths = new(), PublicAdditionalLibraries = new();
		public List<string> PublicDelayLoadDLLs = new(), RuntimeDependencies = new();
		public ReceiptProperties AdditionalPropertiesForReceipt = new();

		public ModuleRules(ReadOnlyTargetRules Target) { }

		public string ModuleDirectory => Folder;
	}
}

public static class BuildRules
{
	// The argument is the library's folder in a plugin that has been staged with every platform.
	public static int Main(string[] Arguments)
	{
		ModuleRules.Folder = Arguments[0];
		foreach (UnrealTargetPlatform Platform in Enum.GetValues(typeof(UnrealTargetPlatform)))
		{
			var Rules = new TalusLibrary(new ReadOnlyTargetRules { Platform = Platform });
			var Files = Rules.AdditionalPropertiesForReceipt.Values.Append(Rules.PublicSystemIncludePaths.Single() + "/talus.hpp");
			if (Rules.PublicAdditionalLibraries.Count != 1 || !Files.All(File.Exists))
			{
				Console.WriteLine($"The rules for {Platform} link no library, or name a file that is missing.");
				return 1;
			}
		}
		return 0;
	}
}
