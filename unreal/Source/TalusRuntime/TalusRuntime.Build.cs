using UnrealBuildTool;

public class TalusRuntime : ModuleRules
{
	public TalusRuntime(ReadOnlyTargetRules Target) : base(Target)
	{
		PCHUsage = PCHUsageMode.UseExplicitOrSharedPCHs;
		PublicDependencyModuleNames.AddRange(new[]
		{
			"AnimGraphRuntime", "Core", "CoreUObject", "DeveloperSettings", "Engine", "PhysicsCore", "TalusLibrary",
		});
		PrivateDependencyModuleNames.AddRange(new[]
		{
			"Chaos", "ChaosCore", "Landscape", "ProceduralMeshComponent", "Projects", "RenderCore", "RHI",
		});
	}
}
