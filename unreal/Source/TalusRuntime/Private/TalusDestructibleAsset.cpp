#include "TalusDestructibleAsset.h"

#include "Engine/StaticMesh.h"
#include "Materials/MaterialInterface.h"
#include "Misc/Paths.h"
#include "StaticMeshResources.h"

namespace
{
talus::AssetFileDef LeftHandedFile()
{
	talus::AssetFileDef Def;
	Def.handedness = TALUS_HANDEDNESS_LEFT;
	return Def;
}

talus::Result<talus::Shared<talus::Solid>> SolidOf(const FStaticMeshLODResources& Lod)
{
	const FPositionVertexBuffer& Positions = Lod.VertexBuffers.PositionVertexBuffer;
	const FStaticMeshVertexBuffer& Attributes = Lod.VertexBuffers.StaticMeshVertexBuffer;
	TArray<talus::MeshVertex> Vertices;
	for (uint32 Index = 0; Index < Positions.GetNumVertices(); ++Index)
	{
		const FVector2f Uv = Attributes.GetVertexUV(Index, 0);
		talus::MeshVertex& Vertex = Vertices.AddDefaulted_GetRef();
		Vertex.position = Talus::to_vector(Positions.VertexPosition(Index));
		Vertex.normal = Talus::to_direction(Attributes.VertexTangentZ(Index));
		Vertex.u = Uv.X;
		Vertex.v = Uv.Y;
	}
	TArray<uint32> Indices;
	Lod.IndexBuffer.GetCopy(Indices);
	TArray<talus::MeshTriangle> Triangles;
	for (const FStaticMeshSection& Section : Lod.Sections)
	{
		for (uint32 Count = 0; Count < Section.NumTriangles; ++Count)
		{
			// Unreal winds its front faces the other way.
			const int32 First = static_cast<int32>(Section.FirstIndex + 3 * Count);
			talus::MeshTriangle& Triangle = Triangles.AddDefaulted_GetRef();
			Triangle.a = Indices[First];
			Triangle.b = Indices[First + 2];
			Triangle.c = Indices[First + 1];
			Triangle.surface = static_cast<uint32>(Section.MaterialIndex);
		}
	}
	return talus::Solid::create({}, Vertices, Triangles);
}
}

void UTalusDestructibleAsset::Fracture()
{
	const FStaticMeshRenderData* Data = SourceMesh ? SourceMesh->GetRenderData() : nullptr;
	if (!Data || Data->LODResources.Num() == 0 ||
		(FPlatformProperties::RequiresCookedData() && !SourceMesh->bAllowCPUAccess))
	{
		UE_LOG(LogTalus, Error, TEXT("%s: it needs a source mesh, which in a packaged game must allow CPU access."),
			*GetPathName());
		return;
	}
	const auto Solid = SolidOf(Data->LODResources[0]);
	if (!Talus::Succeeded(Solid, this))
	{
		return;
	}
	talus::FractureDef Def;
	Def.pattern = static_cast<TalusPattern>(Pattern);
	Def.cells = static_cast<uint32>(Cells);
	Def.levels = static_cast<uint32>(Levels);
	Def.subcells = static_cast<uint32>(Subcells);
	Def.noise = Talus::to_length(Noise);
	Def.seed = static_cast<uint32>(Seed);
	auto Made = Solid->fracture(Def, {});
	for (int32 Index = 0; Made && Index < AnchoredSides.Num(); ++Index)
	{
		talus::AnchorDef Anchor;
		Anchor.direction = Talus::to_direction(Talus::DirectionOf(AnchoredSides[Index]));
		Made = Made->create_anchored(Anchor);
	}
	if (Talus::Succeeded(Made, this) && Store(*Made))
	{
		Materials.Reset();
		for (const FStaticMaterial& Slot : SourceMesh->GetStaticMaterials())
		{
			Materials.Add(Slot.MaterialInterface);
		}
	}
}

void UTalusDestructibleAsset::Import()
{
	const FString Path =
		FPaths::ConvertRelativePathToFull(FPaths::ConvertRelativePathToFull(FPaths::ProjectDir()), SourceFile.FilePath);
	if (const auto Made = talus::Asset::load(TCHAR_TO_UTF8(*Path), LeftHandedFile()); Talus::Succeeded(Made, this))
	{
		Store(*Made);
	}
}

bool UTalusDestructibleAsset::Store(const talus::Asset& Asset)
{
	const auto Bytes = Asset.save_bytes(LeftHandedFile());
	Talus::ForwardLog();
	if (!Talus::Succeeded(Bytes, this))
	{
		return false;
	}
	if (Bytes->size() > static_cast<SIZE_T>(MAX_int32))
	{
		UE_LOG(LogTalus, Error, TEXT("%s: it is too large to store."), *GetPathName());
		return false;
	}
	Modify();
	FileData = TArray<uint8>(Bytes->data(), static_cast<int32>(Bytes->size()));
	NumChunks = static_cast<int32>(Asset.get_info()->leaf_chunks);
	// The editor plays what a packaged game would load.
	Loaded = {};
	return true;
}

talus::Asset UTalusDestructibleAsset::GetNativeAsset()
{
	if (!Loaded && !FileData.IsEmpty())
	{
		auto Made = talus::Asset::load_bytes(FileData, LeftHandedFile());
		Talus::Succeeded(Made, this);
		Loaded = MoveTemp(*Made);
	}
	return Loaded;
}

#if WITH_EDITOR
void UTalusDestructibleAsset::PostEditUndo()
{
	Super::PostEditUndo();
	Loaded = {};
}
#endif
